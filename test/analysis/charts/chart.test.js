import { expect } from 'chai';
import { chartSvg } from '#src/analysis/charts/chart.js';

describe('a chart of bars', () => {
  it('names each of a few bars on a phone, on two lines', () => {
    const labels = ['bond', 'mortgage', 'saver', '(treasury)'];
    const bars = [{ name: 'rate', values: [0, 18, 0, -5] }];
    const svg = chartSvg({ title: 't', labels, bars, lines: [], size: { width: 360, height: 150 } });
    const named = [...svg.matchAll(/y="([\d.]+)" text-anchor="middle"[^>]*>([^<]*)</g)];
    expect(named.map(([, y, text]) => [text, y - named[0][1]])).to.deep.equal([
      ['bond', 0],
      ['mortgage', 14],
      ['saver', 0],
      ['(treasury)', 14],
    ]);
  });

  it('stacks gains upwards and losses downwards from zero, and draws nothing for none', () => {
    const bars = [
      { name: 'a', values: [30, 0] },
      { name: 'b', values: [-10, null] },
      { name: 'c', values: [10, 0] },
    ];
    const svg = chartSvg({
      title: 't',
      labels: ['x', 'y'],
      bars,
      lines: [],
      size: { width: 600, height: 100 },
    });
    const zero = Number(/y1="([\d.]+)"[^>]*opacity="0.5"/.exec(svg)[1]);
    const blocks = [...svg.matchAll(/y="([\d.]+)" width="[\d.]+" height="([\d.]+)"><title>(.*?)</g)];
    expect(blocks.map(([, y, height, text]) => [text, zero - y, Number(height)])).to.deep.equal([
      ['a, x: 30', 60, 60],
      ['b, x: -10', 0, 20],
      ['c, x: 10', 80, 20],
    ]);
  });
});

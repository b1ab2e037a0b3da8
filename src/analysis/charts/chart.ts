/** Charts of lines and bars as SVG text. They need no script and no stylesheet: their words take the colour of the page's. */

import { templates } from './templates.js';

export interface Series {
  readonly name: string;
  /** One for each label; null where it has none. */
  readonly values: readonly (number | null)[];
  /** Which colour it takes, where that should not follow from its place. */
  readonly hue?: number;
}

export interface Band extends Omit<Series, 'values'> {
  readonly low: readonly number[];
  readonly high: readonly number[];
}

export interface Chart {
  readonly title: string;
  readonly subtitle?: string;
  /** Along the foot. As many are shown as fit. */
  readonly labels: readonly string[];
  readonly lines: readonly Series[];
  /** Stacked on each other, behind the lines. */
  readonly bars?: readonly Series[];
  /** Shaded between two values for each label, behind the lines. Each darkens those that it lies on. */
  readonly bands?: readonly Band[];
  readonly fromZero?: boolean;
  /** Each value holds until the next, as a rate or a balance does. */
  readonly stepped?: boolean;
  /** The whole's width and the plot's height, in pixels. */
  readonly size?: { readonly width: number; readonly height: number };
  /** For a file of its own, which brings its own background and follows the reader's light or dark. */
  readonly standalone?: boolean;
}

/** Each stands out on white and on near-black. After the first round they come again, dashed. */
const HUES = ['#6e7b8b', '#2f7fe0', '#e0662b', '#1f9e77', '#b05fd3', '#c99700'];

const SIZE = { width: 760, height: 230 };
const MARGINS = { left: 64, right: 36 };
const LABEL_WIDTH = 73;
const LABEL_CHARACTER_WIDTH = 6.6;
const WIDEST_BAR = 56;
const MOST_DOTS = 36;
/** Up to this many bars keep every label, on two lines if need be. */
const MOST_STAGGERED = 10;
const LONGEST_NAME = 40;
const LONGEST_TITLE = 75;
const CHARACTER_WIDTH = 7.6;

export function colourOf(hue: number): string {
  return HUES[hue % HUES.length] ?? '';
}

/** From a label's place, and from a value, to pixels. */
interface Scale {
  readonly x: (index: number) => number;
  readonly y: (value: number) => number;
}

export function chartSvg(chart: Chart): string {
  const { labels, lines, bars = [], bands = [], fromZero, size: { width, height } = SIZE } = chart;
  const [left, right] = [MARGINS.left, width - MARGINS.right];
  const legend = legendOf([...bars, ...lines, ...bands], chart.subtitle ? 68 : 52, width);
  const bottom = (legend.at(-1)?.y ?? 40) + 22 + height;
  const stacks = stacked(bars);
  const ticks = ticksFor([
    ...lines.flatMap(({ values }) => values.filter((value) => value !== null)),
    ...stacks.flat(2),
    ...bands.flatMap((each) => [...each.low, ...each.high]),
    ...(fromZero ? [0] : []),
  ]);
  const [low = 0, high = 1] = [ticks[0], ticks.at(-1)];
  const band = (right - left) / labels.length;
  const inset = bars.length > 0 ? band / 2 : 16;
  const scale: Scale = {
    x: (index) =>
      tenths(
        left + inset + (labels.length > 1 ? index / (labels.length - 1) : 0.5) * (right - left - 2 * inset),
      ),
    y: (value) => tenths(bottom - ((value - low) / (high - low)) * height),
  };
  const labelWidth = 6 + LABEL_CHARACTER_WIDTH * Math.max(...labels.map(({ length }) => length));
  // Each bar needs its own label, where a line can do with a few.
  const fit = Math.floor((right - left) / (bars.length > 0 ? labelWidth : Math.max(labelWidth, LABEL_WIDTH)));
  const isStaggered =
    bars.length > 0 && labels.length > fit && labels.length <= Math.min(2 * fit, MOST_STAGGERED);
  const every = isStaggered ? 1 : Math.ceil(labels.length / Math.max(fit, 1));
  const tickText = tickFormat(ticks);
  const keyOf = ({ name, hue }: Omit<Series, 'values'>, place: number): object => ({
    ...legend[place],
    name,
    colour: colourOf(hue ?? place),
    dashes: (hue ?? place) < HUES.length ? 'none' : '6 4',
  });
  return templates.render('chart', {
    ...chart,
    heading: shortened(chart.title, LONGEST_TITLE),
    width,
    height: bottom + 38,
    left,
    right,
    bottom,
    ticks: ticks.map((value) => ({ y: scale.y(value), text: tickText(value), isZero: value === 0 })),
    labels: labels
      .map((text, index) => ({ text, x: scale.x(index), drop: isStaggered && index % 2 === 1 ? 14 : 0 }))
      .filter((_, index) => index % every === 0),
    bars: bars.map((series, place) => ({
      ...keyOf(series, place),
      blocks: blocksOf(chart, series, stacks[place] ?? [], scale, Math.min(band * 0.7, WIDEST_BAR)),
    })),
    bands: bands.map((each, place) => {
      const edge = (values: readonly number[]): string[] =>
        values.map((value, index) => `${scale.x(index)},${scale.y(value)}`);
      const points = [...edge(each.high), ...edge(each.low).reverse()].join(' ');
      return { ...keyOf(each, bars.length + lines.length + place), points, shade: 0.18 * (place + 1) };
    }),
    lines: lines.map((series, place) => ({
      ...keyOf(series, bars.length + place),
      ...lineOf(chart, series, scale),
    })),
  });
}

function lineOf({ labels, stepped }: Chart, series: Series, { x, y }: Scale): object {
  const given = series.values.flatMap((value, index) => (value === null ? [] : { value, index }));
  const points = given.flatMap(({ value, index }) => {
    const until = stepped && index + 1 < series.values.length ? [index + 1] : [];
    return [index, ...until].map((each) => `${x(each)},${y(value)}`);
  });
  const dots = (series.values.length > MOST_DOTS ? [] : given).map(({ value, index }) => ({
    x: x(index),
    y: y(value),
    text: hint(series, labels[index], value),
  }));
  return { points: points.join(' '), dots };
}

type Block = readonly [from: number, to: number];

/** For each series, where its block begins and ends at each label. Gains stack upwards, and losses downwards. */
function stacked(bars: readonly Series[]): Block[][] {
  const [above, below] = [[] as number[], [] as number[]];
  return bars.map(({ values }) =>
    values.map((value, index): Block => {
      const side = (value ?? 0) < 0 ? below : above;
      const from = side[index] ?? 0;
      side[index] = from + (value ?? 0);
      return [from, side[index]];
    }),
  );
}

function blocksOf(
  { labels }: Chart,
  series: Series,
  stack: readonly Block[],
  { x, y }: Scale,
  width: number,
): object[] {
  return stack.flatMap(([from, to], index) =>
    from === to
      ? []
      : {
          x: tenths(x(index) - width / 2),
          y: y(Math.max(from, to)),
          width: tenths(width),
          height: tenths(Math.abs(y(from) - y(to))),
          text: hint(series, labels[index], series.values[index] ?? 0),
        },
  );
}

function hint({ name }: Series, label: string | undefined, value: number): string {
  return `${name}, ${label}: ${value.toLocaleString('en')}`;
}

function legendOf(
  lines: readonly Pick<Series, 'name'>[],
  top: number,
  whole: number,
): { x: number; y: number; text: string }[] {
  let [x, y] = [16, top];
  return lines.map(({ name }) => {
    const text = shortened(name, LONGEST_NAME);
    const width = 44 + text.length * CHARACTER_WIDTH;
    if (x + width > whole) [x, y] = [16, y + 20];
    x += width;
    return { x: tenths(x - width), y, text };
  });
}

function shortened(text: string, longest: number): string {
  const characters = Array.from(text);
  return characters.length > longest ? `${characters.slice(0, longest - 1).join('')}…` : text;
}

/** About five round values that span the data. */
function ticksFor(values: readonly number[]): number[] {
  const least = values.reduce((a, b) => Math.min(a, b), values[0] ?? 0);
  const most = values.reduce((a, b) => Math.max(a, b), least);
  const margin = most > least ? 0 : Math.max(Math.abs(most) / 10, 1);
  const rough = (most - least + 2 * margin) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((each) => each * power >= rough) ?? 10);
  const [first, last] = [Math.floor((least - margin) / step), Math.ceil((most + margin) / step)];
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

/** As short as keeps neighbours apart. */
function tickFormat(ticks: readonly number[]): (value: number) => string {
  const largest = Math.max(...ticks.map(Math.abs));
  const step = (ticks[1] ?? 1) - (ticks[0] ?? 0);
  const maximumSignificantDigits = Math.min(Math.ceil(Math.log10(largest / step)) + 1, 21);
  const format = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits });
  return (value) => format.format(value).replace('-', '−');
}

function tenths(value: number): number {
  return Math.round(value * 10) / 10;
}

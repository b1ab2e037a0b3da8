/** Line charts as SVG text. They need no script and no stylesheet: their words take the colour of the page's. */

import { templates } from './templates.js';

export interface Line {
  readonly name: string;
  /** One for each label; null where it has none. */
  readonly values: readonly (number | null)[];
  /** Which colour it takes, where that should not follow from its place. */
  readonly hue?: number;
}

export interface Chart {
  readonly title: string;
  readonly subtitle?: string;
  /** Along the foot. As many are shown as fit. */
  readonly labels: readonly string[];
  readonly lines: readonly Line[];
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
const MOST_DOTS = 36;
const LONGEST_NAME = 40;
const LONGEST_TITLE = 75;
const CHARACTER_WIDTH = 7.6;

export function colourOf(hue: number): string {
  return HUES[hue % HUES.length] ?? '';
}

export function lineChart(chart: Chart): string {
  const { labels, lines, fromZero, stepped, size: { width, height } = SIZE } = chart;
  const plot = { left: MARGINS.left, right: width - MARGINS.right, height };
  const legend = legendOf(lines, chart.subtitle ? 68 : 52, width);
  const top = (legend.at(-1)?.y ?? 40) + 22;
  const bottom = top + plot.height;
  const ticks = ticksFor([
    ...lines.flatMap(({ values }) => values.filter((value) => value !== null)),
    ...(fromZero ? [0] : []),
  ]);
  const [low = 0, high = 1] = [ticks[0], ticks.at(-1)];
  const y = (value: number): number => tenths(bottom - ((value - low) / (high - low)) * plot.height);
  const x = (index: number): number =>
    tenths(
      plot.left +
        16 +
        (labels.length > 1 ? index / (labels.length - 1) : 0.5) * (plot.right - plot.left - 32),
    );
  const every = Math.ceil(labels.length / Math.floor((plot.right - plot.left) / LABEL_WIDTH));
  const tickText = tickFormat(ticks);
  return templates.render('chart', {
    ...chart,
    ...plot,
    heading: shortened(chart.title, LONGEST_TITLE),
    width,
    height: bottom + 38,
    bottom,
    ticks: ticks.map((value) => ({ y: y(value), text: tickText(value), isZero: value === 0 })),
    labels: labels.map((text, index) => ({ text, x: x(index) })).filter((_, index) => index % every === 0),
    lines: lines.map(({ name, values, hue }, place) => ({
      ...legend[place],
      name,
      colour: colourOf(hue ?? place),
      dashes: (hue ?? place) < HUES.length ? 'none' : '6 4',
      points: values
        .flatMap((value, index) => {
          const until = stepped && index + 1 < values.length ? [index + 1] : [];
          return value === null ? [] : [index, ...until].map((each) => `${x(each)},${y(value)}`);
        })
        .join(' '),
      dots:
        values.length > MOST_DOTS
          ? []
          : values.flatMap((value, index) =>
              value === null
                ? []
                : {
                    x: x(index),
                    y: y(value),
                    text: `${name}, ${labels[index]}: ${value.toLocaleString('en')}`,
                  },
            ),
    })),
  });
}

function legendOf(
  lines: readonly Line[],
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

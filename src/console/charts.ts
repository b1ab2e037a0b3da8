/** Charts for pages. Only here do amounts and rates become floats, and only to be drawn. */

import type { Schedule } from '../memory/quotes/schedule.js';
import type { Trend } from '../postgres/ledger/trends.js';
import { formatDay } from '../values/calendar/day.js';
import { chartSvg, type Chart } from '../analysis/charts/chart.js';
import { date } from '../operations/wording/figures.js';

/** An SVG's words shrink with it, so each chart is drawn twice, and the stylesheet shows the one that fits. */
const SIZES = { wide: { width: 600, height: 150 }, narrow: { width: 360, height: 150 } };

export type Drawn = Record<keyof typeof SIZES, string>;

const MOST_LINES = 12;

/** Over more days than this, the labels name only months. */
const DAYS_NAMED = 300;

export function draw(chart: Chart): Drawn {
  return {
    wide: chartSvg({ ...chart, size: SIZES.wide }),
    narrow: chartSvg({ ...chart, size: SIZES.narrow }),
  };
}

/** Nothing where there is no line, or only one day. */
export function drawTrend(
  title: string,
  { days, lines }: Trend,
  { stepped = false, firstHue = 1 } = {},
): Drawn[] {
  if (lines.length === 0 || days.length < 2) return [];
  const isLong = (days.at(-1) ?? 0) - (days[0] ?? 0) > DAYS_NAMED;
  const chart = {
    title: lines.length > MOST_LINES ? `${title} (${MOST_LINES} of ${lines.length})` : title,
    stepped,
    fromZero: true,
    labels: days.map((day) => date(formatDay(day)).replace(isLong ? /^\d+ / : / \d+$/, '')),
    lines: lines.slice(0, MOST_LINES).map(({ name, values }, place) => ({
      name,
      hue: firstHue + place,
      values: values.map((value) => (value === null ? null : Number(value))),
    })),
  };
  return [draw(chart)];
}

/** What is still owed after each payment, and what each is made of. */
export function drawSchedule(loan: Schedule | undefined, currency: string): Drawn[] {
  const payments = loan?.schedule ?? [];
  if (payments.length < 2) return [];
  const labels = payments.map((each) => date(each.date).replace(/^\d+ /, ''));
  const line = (
    name: string,
    key: 'balance' | 'interest' | 'principal',
    hue: number,
  ): Chart['lines'][number] => {
    return { name, hue, values: payments.map((each) => Number(each[key])) };
  };
  const parts = [line('Principal', 'principal', 1), line('Interest', 'interest', 2)];
  return [
    draw({ title: `Still owed, ${currency}`, labels, fromZero: true, lines: [line('Owed', 'balance', 1)] }),
    draw({ title: `Each payment, ${currency}`, labels, fromZero: true, lines: parts }),
  ];
}

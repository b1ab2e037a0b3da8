/** The boxes of the what-if form. It grows by a case or a change when it is sent back, and so needs no script. */

import type { Form } from '../page.js';
import type { Offer } from './choices.js';

/** With the other boxes, these keep a form within the fields that the server reads. */
const MOST_CASES = 8;
const MOST_ROWS = 50;

export const EVERY_SERIES = '*';

export const HOW_OFTEN = {
  daily: ['Every day', '* * *'],
  weekdays: ['Monday to Friday', '* * MON-FRI'],
  weekly: ['Every Monday', '* * MON'],
  monthly: ['On the 1st of the month', '1 * *'],
} as const;

/** As `parts/box` draws it. */
interface Box {
  readonly name: string;
  readonly label: string;
  readonly look?: 'text' | 'lines' | 'tick';
  readonly isRequired?: boolean;
  readonly choices?: readonly (string | readonly [value: string, text: string])[];
}

/** The names of one case's boxes. Number 0 is for every case, and has only rows. */
export interface Group {
  readonly number: number;
  readonly names: Readonly<Record<'case' | 'series' | 'shift' | 'over' | 'changes', string>>;
  readonly rows: readonly (readonly [change: string, to: string])[];
}

/** The form's `rows` has the count of each group's. `more` is a group to lengthen, or the next, to add. */
export function groupsIn({ rows = '' }: Form, more?: number): Group[] {
  const counts = /^\d\d?(,\d\d?)+$/.test(rows) ? rows.split(',').map(Number) : [1, 1];
  if (more !== undefined && more <= counts.length) counts[more] = (counts[more] ?? 0) + 1;
  let left = MOST_ROWS;
  return counts.slice(0, MOST_CASES + 1).map((wanted, number) => {
    const count = Math.min(wanted, left);
    left -= count;
    const own = (name: string): string => (number === 1 ? name : `${name}_${number}`);
    return {
      number,
      names: {
        case: own('case'),
        series: own('series'),
        shift: own('shift'),
        over: own('over'),
        changes: own('changes'),
      },
      rows: Array.from({ length: count }, (_, row) => [
        `change_${number}_${row + 1}`,
        `to_${number}_${row + 1}`,
      ]),
    };
  });
}

export function nameOfCase(number: number): string {
  return number === 1 ? 'changed' : `changed-${number}`;
}

const box = (name: string, label: string, more: Partial<Box> = {}): Box => ({
  name,
  label,
  look: 'text',
  ...more,
});

/** What the form's template draws, and under `all`, every box in it. */
export function layoutOf({ series, changes, rates }: Offer, form: Form, more?: number): object {
  const listed = (choices: Offer['changes']): Partial<Box> => ({
    choices: choices.map(({ value, label }) => [value, label]),
  });
  const anySeries = {
    isRequired: true,
    choices: [...series, ...(series.length > 1 ? [[EVERY_SERIES, 'Every series'] as const] : [])],
  };
  const ifSeries = (...boxes: Box[]): Box[] => (series.length > 0 ? boxes : []);
  const groups = groupsIn(form, more).map(({ number, names, rows }) => ({
    number,
    head:
      number === 0
        ? []
        : [
            box(names.case, 'Name of the case'),
            ...ifSeries(
              box(names.series, 'Shift the series', anySeries),
              box(names.shift, 'By percentage points'),
              box(names.over, 'Ramp, in months'),
            ),
          ],
    rows: rows.map(([change, to]) => [box(change, 'Change', listed(changes)), box(to, 'To')]),
    others:
      number === 0 ? [] : [box(names.changes, 'Other changes, as in a file of variants', { look: 'lines' })],
  }));
  const sections = {
    top: [
      box('name', 'Name', { isRequired: true }),
      box('for', 'Run for', { isRequired: true }),
      box('balance_sheet', 'Balance sheet', {
        isRequired: true,
        choices: [
          ['run_off', 'Runs off'],
          ['constant', 'Stays constant'],
        ],
      }),
      box('cash_rate', 'Cash earns'),
    ],
    seek: [
      box('seek', 'Find the value of', listed(rates)),
      box('seek_from', 'Between'),
      box('seek_to', 'And'),
      box('seek_difference', 'That gives a difference of'),
    ],
    paths: ifSeries(
      box('paths_series', 'Series', anySeries),
      box('volatility', 'Volatility'),
      box('reversion', 'Reversion, a year'),
      box('count', 'Number of paths'),
    ),
    schedule: [
      box('how_often', 'How often', {
        isRequired: true,
        choices: Object.entries(HOW_OFTEN).map(([value, [text]]) => [value, text]),
      }),
      box('time', 'At'),
      box('runs', 'Runs to keep'),
    ],
    keep: [box('keep', 'Keep each case as a bank, which is far slower', { look: 'tick' })],
  };
  const hasRoom = groups.flatMap(({ rows }) => rows).length < MOST_ROWS;
  return {
    ...sections,
    groups,
    rows: groups.map(({ rows }) => rows.length).join(),
    mayAddRow: hasRoom,
    mayAddCase: hasRoom && groups.length <= MOST_CASES,
    all: [
      ...Object.values(sections),
      ...groups.flatMap(({ head, rows, others }) => [head, ...rows, others]),
    ].flat(),
    blanks: {
      ...Object.fromEntries(
        groupsIn(form, more).flatMap(({ number, names }) => [
          [names.case, nameOfCase(number)],
          [names.shift, '1, or -0.5'],
          [names.over, 'at once'],
          [names.changes, 'generate: { payments_per_day: 80 }'],
        ]),
      ),
      for: '30d, 12m, 5y',
      seek_difference: '0',
      reversion: '0.1',
      count: '1000',
      time: '02:00',
      runs: '7',
    },
  };
}

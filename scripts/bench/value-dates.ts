/** How long a value date keeps other payments waiting. A command's whole time is more than its time under the lock. */

import { execute } from '../../src/postgres/batch/writer.js';
import { formatDay, parseDay } from '../../src/values/calendar/day.js';
import { readCommand } from '../../src/core/commands/kinds.js';
import { duration, figure, heading } from './report.js';
import { secondsOf, type Rig } from './rig.js';

const POSTINGS = 1000;
const TRIES = 41;

export async function valueDates(rig: Rig): Promise<void> {
  heading('A value date a year back, on an account with 1,000 postings');
  const start = parseDay('2025-01-01');
  const bank = await rig.load({
    name: 'value-dates',
    start: formatDay(start),
    end: formatDay(start + 367),
    products: { saver: { rules: 'savings', rate: '4' } },
    accounts: [{ account: 'a', product: 'saver', balance: '10000' }],
    payments: Array.from({ length: POSTINGS }, (_, index) => ({
      at: `${formatDay(start + 2 + Math.floor((index * 364) / POSTINGS))}T12:00`,
      [index % 2 === 0 ? 'to' : 'from']: 'a',
      amount: '25',
    })),
  });
  const medianOf = async (input: Record<string, string>): Promise<string> => {
    const seconds: number[] = [];
    for (let tried = 0; tried < TRIES; tried += 1) {
      const request = { command: readCommand(bank, 'payment', input), by: 'bench' };
      seconds.push(await secondsOf(() => execute(bank, request)));
    }
    return duration(seconds.sort((a, b) => a - b)[TRIES >> 1] ?? 0);
  };
  const value_date = formatDay(start + 1);
  figure('a plain payment', await medianOf({ to: 'a', amount: '1' }));
  figure('a credit', await medianOf({ to: 'a', amount: '1', value_date }), 'goal: under 20 ms');
  figure('a debit', await medianOf({ from: 'a', amount: '1', value_date }), 'goal: under 20 ms');
}

/** A bank in memory, as a projection runs it: one core, by processor time, after a round to warm up. */

import { MemoryBank } from '../../src/memory/bank.js';
import { decidedIn } from '../../src/memory/quotes/preview.js';
import { quote } from '../../src/memory/quotes/quote.js';
import { readScenario } from '../../src/scenario/read.js';
import { book, mixedBook, savingsBook } from './books.js';
import { figure, heading, whole } from './report.js';
import type { Rig } from './rig.js';
import { inRounds, type Measure } from './rounds.js';

const ACCOUNTS = 4000;
const MONTHS = 24;

async function monthsOf(rig: Rig, scenario: object): Promise<Measure> {
  const { catalogue } = rig.banks.host;
  const blueprint = await readScenario(rig.save(scenario), catalogue);
  const measure = async (): Promise<number> => {
    const bank = await MemoryBank.load(blueprint, catalogue, { keeps: 'closes' });
    bank.runUntil(bank.now);
    const before = process.cpuUsage();
    bank.runUntil(blueprint.calendar.parseInstant('2024-01-01'));
    const { user, system } = process.cpuUsage(before);
    return (ACCOUNTS * MONTHS * 1e6) / (user + system);
  };
  await measure();
  return measure;
}

const QUOTES = 50;

/** In milliseconds each. */
async function quotesOf(rig: Rig): Promise<Measure> {
  const { catalogue } = rig.banks.host;
  const bank = new MemoryBank(await readScenario(rig.save(book({ mortgage: 1 })), catalogue), catalogue);
  const decided = decidedIn(bank.runUntil(bank.now));
  const measure = async (): Promise<number> => {
    const before = process.cpuUsage();
    for (let each = 0; each < QUOTES; each += 1)
      quote(decided, { product: 'mortgage', amount: 25_000_000n, own: {} });
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000 / QUOTES;
  };
  await measure();
  return measure;
}

export async function memory(rig: Rig): Promise<void> {
  heading(`In memory, in account-months a second on one core (${whole(ACCOUNTS)} accounts)`);
  const rates = await inRounds({
    savings: await monthsOf(rig, savingsBook(ACCOUNTS)),
    mortgages: await monthsOf(rig, book({ mortgage: ACCOUNTS })),
    'a mixed book': await monthsOf(rig, mixedBook(ACCOUNTS)),
  });
  for (const [what, rate] of Object.entries(rates)) figure(what, whole(rate));

  heading('Quotes');
  const { mortgage } = await inRounds({ mortgage: await quotesOf(rig) });
  figure('a mortgage of 300 months', `${mortgage.toFixed(1)} ms`, 'the goal is under 10 ms');
}

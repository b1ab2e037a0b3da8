import { readClock } from '../../postgres/clock/clock.js';
import { lastAccountId } from '../../postgres/accounts/write.js';
import { formatInstant } from '../../values/calendar/day.js';
import { InvalidInput } from '../../values/errors.js';
import type { BankOptions } from '../declare/options.js';
import { grouped, show, tabulate } from '../output.js';
import { withRegistry } from '../with-bank.js';

export function list(options: BankOptions): Promise<void> {
  return withRegistry(async (banks) => {
    const { pool } = banks.host.database;
    const all = await Promise.all(
      (await banks.list()).map(async (bank) => ({
        bank: bank.name,
        clock: bank.clock,
        now: formatInstant((await readClock(pool, bank)).now),
        currency: bank.currency.code,
        time_zone: bank.calendar.timeZone,
        schema: bank.schema,
        accounts: await lastAccountId(pool, bank),
      })),
    );
    show(options, all, () =>
      all.length === 0
        ? ['There is no bank yet. Make one with: daybook run SCENARIO']
        : tabulate(
            ['Bank', 'Clock', 'Now', 'Currency', 'Time zone', 'Accounts'],
            all.map((each) => [
              each.bank,
              each.clock,
              each.now,
              each.currency,
              each.time_zone,
              grouped(each.accounts),
            ]),
          ),
    );
  });
}

export function drop(name: string, options: BankOptions & { live?: boolean }): Promise<void> {
  return withRegistry(async (banks) => {
    // With --live nothing need be known of the bank, so even one that cannot be opened can go.
    const bank = (options.live && (await banks.entryOf(name))) || (await banks.choose(name));
    if ('clock' in bank && bank.clock === 'wall' && !options.live) {
      throw new InvalidInput(
        `${name} runs on the wall clock, so its books may be real. To delete them for good, add --live.`,
      );
    }
    await banks.drop(bank);
    show(options, { dropped: name }, () => [`Dropped ${name}.`]);
  });
}

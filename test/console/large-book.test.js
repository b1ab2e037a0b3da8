import { expect } from 'chai';
import { continueAt, defineProduct, post } from 'daybook/rules';
import { Links } from '#src/console/links.js';
import { listEvents } from '#src/postgres/history/events.js';
import { readStatus } from '#src/postgres/status/status.js';
import { unfinishedRanges } from '#src/postgres/sweep/ranges.js';
import { readSweep, runShardJob } from '#src/postgres/sweep/run.js';
import { SAMPLED } from '#src/postgres/timeline/owed.js';
import { setTarget, tick } from '#src/postgres/timeline/tick.js';
import { parseDay } from '#src/values/calendar/day.js';
import { useConsole } from '../support/console.js';
import { settle, settledBank } from '../support/stepping.js';

const ACCOUNTS = SAMPLED + 501;
const FEES = 40;

/** In one day, the book posts just more than a summary counts. */
const busy = defineProduct({
  name: 'busy',
  version: 1,
  parameters: () => ({}),
  day: ({ day }) =>
    day === parseDay('2026-01-01')
      ? [
          ...Array.from({ length: FEES }, (_, index) =>
            post({ step: `fee.${index}`, amount: -1n, ledgerAccount: 'fee_income' }),
          ),
          continueAt(Date.parse('2027-01-01'), 'review'),
        ]
      : [],
  resume: () => [],
});

describe('the console, on a book too large to count', () => {
  const options = { plugins: [busy], shardSize: 501 };
  const { place, viewer } = useConsole(['viewer'], options);
  let bank;
  let to;
  let day;

  before(async () => {
    bank = await settledBank(place.banks, {
      start: '2026-01-01',
      end: '2026-01-01',
      products: { busy: { rules: 'busy' } },
      accounts: Array.from({ length: ACCOUNTS }, (_, index) => ({
        account: `a${index}`,
        product: 'busy',
        balance: '10',
      })),
    });
    to = new Links(bank.name);
    await setTarget(bank, bank.calendar.parseInstant('2026-01-02'));
    await tick(bank);
    [day] = (await listEvents(bank, { kind: 'day', limit: 1 })).data;
  });

  it('says that the progress of a pass is an estimate, and is within a stride of the count', async () => {
    const [first] = await unfinishedRanges(await readSweep(bank, day.id));
    await runShardJob(bank, day.id, first);
    expect((await readStatus(bank)).pass).to.include({ done: 501, accounts: ACCOUNTS });
    expect(await viewer.read(to.overview)).to.include('About 500 of 2,500');
  });

  it("says where a root's summary and its tree are cut, and gives the whole from the day's close", async () => {
    await settle(bank);
    const cut = await viewer.read(to.event(day.id));
    expect(cut).to.include('Counting stops at 100,000').and.include('Some continuations are left out');
    expect(cut)
      .to.match(/Fee postings busy 100,000 −1,000.00/)
      .and.not.include('All that was booked');
    await settle(bank, '2026-01-03');
    expect(await viewer.read(to.event(day.id))).to.match(
      /All that was booked that day.* busy 100,040 −1,000.40/,
    );
  });
});

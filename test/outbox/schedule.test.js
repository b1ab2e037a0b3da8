import { expect } from 'chai';
import { deliverChanges } from '#src/outbox/changes.js';
import { deliverDue } from '#src/outbox/delivery.js';
import { subscribeAll, subscribersOf } from '#src/postgres/changes/subscriptions.js';
import { readStatus } from '#src/postgres/status/status.js';
import { command, rows } from '../support/bank.js';
import { gatedBank, queue, useReceivers, withEndpoints } from '../support/gates.js';
import { useBanks } from '../support/stepping.js';

const [MINUTE, HOUR] = [60, 3600];

/** As the manual gives them. Each may be up to a fifth longer. */
const WAITS = [5, 30, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 5 * HOUR, 10 * HOUR, 10 * HOUR];

const KINDS = {
  message: { table: 'outbox', make: (bank) => queue(bank), deliver: deliverDue },
  change: {
    table: 'deliveries',
    make: (bank) => command(bank, 'payment', { to: 'a', amount: '1' }),
    deliver: deliverChanges,
  },
};

describe('the whole schedule of retries, on a stepped clock', () => {
  const place = useBanks();
  const listen = useReceivers();

  for (const [kind, { table, make, deliver }] of Object.entries(KINDS)) {
    it(`tries a ${kind} once after each wait, never sooner, under one id, and then no more`, async () => {
      const receiver = await listen({ types: ['payment.made'] });
      receiver.answer = (response) => response.writeHead(500).end();
      const bank = withEndpoints(await gatedBank(place.banks), { post: receiver.endpoint });
      await subscribeAll(bank);
      await make(bank);
      const seconds = async (instant) =>
        Number((await rows(bank, `select date_part('epoch', ${instant}) as value`))[0].value);
      /** Waits are kept by Postgres's clock, so a step brings what is stored nearer. Gives how many attempts follow. */
      const attemptsAfter = async (step) => {
        const before = receiver.calls.length;
        await rows(bank, `update bank.${table} set due_at = due_at - make_interval(secs => ${step})`);
        await deliver(bank, subscribersOf(bank)[0]);
        return receiver.calls.length - before;
      };

      let step = 0;
      for (const wait of WAITS) {
        const began = await seconds('now()');
        expect(await attemptsAfter(step), `the attempt before the wait of ${wait} s`).to.equal(1);
        const due = await seconds(`(select due_at from bank.${table})`);
        expect(due).to.be.within(began + wait, (await seconds('now()')) + wait * 1.2);
        // Real time passes too, so only the long waits are stopped short of.
        const short = Math.max(wait - 2 * MINUTE, 0);
        if (short > 0) expect(await attemptsAfter(short), `${short} s into ${wait}`).to.equal(0);
        step = wait * 1.2 - short;
      }
      expect(await attemptsAfter(step)).to.equal(1);
      expect(await attemptsAfter(1000 * HOUR)).to.equal(0);
      expect(new Set(receiver.calls.map(({ id }) => id)).size).to.equal(1);
      expect((await readStatus(bank)).warnings.map(({ code }) => code)).to.eql(['delivery_failed']);
    });
  }
});

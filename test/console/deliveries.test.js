import { expect } from 'chai';
import { Links } from '#src/console/links.js';
import { consoleRouter } from '#src/console/router.js';
import { deliverChanges } from '#src/outbox/changes.js';
import { subscribeAll, subscribersOf } from '#src/postgres/changes/subscriptions.js';
import { command, rows, runBank } from '../support/bank.js';
import { formOn, signedIn } from '../support/console.js';
import { queue, useReceivers, withEndpoints } from '../support/gates.js';
import { SHOP, useWeb } from '../support/web.js';

describe('the page of deliveries', () => {
  const { fleet, web } = useWeb({ pages: consoleRouter });
  const listen = useReceivers();
  let receiver, bank, path, checker;

  const deliver = () => deliverChanges(bank, subscribersOf(bank)[0]);
  const pay = (to, reference) => command(bank, 'payment', { to, amount: '1', reference });
  const answer = (status) => (receiver.answer = (response) => response.writeHead(status).end());
  const got = () => receiver.calls.splice(0).map(({ body }) => body.data.reference);

  /** Presses the first button of that form, after `from` in the page. */
  async function press(does, from = '<main') {
    const { html } = await checker.get(path);
    expect((await checker.post(path, formOn(html.slice(html.indexOf(from)), does))).status).to.equal(303);
  }

  beforeEach(async () => {
    receiver = await listen({ types: ['payment.*'] });
    bank = withEndpoints(await runBank(fleet.banks, SHOP), { app: receiver.endpoint });
    path = new Links(bank.name).page('deliveries');
    checker = await signedIn(web, 'checker');
  });

  it("shows an endpoint's backlog and failures, and lets a checker discard one and send the rest again", async () => {
    expect(await checker.read(path)).to.include('No endpoint is sent');
    await subscribeAll(bank);
    answer(500);
    for (const [to, reference] of [
      ['a', 'first'],
      ['a', 'second'],
      ['b', 'other'],
    ])
      await pay(to, reference);
    await deliver();
    await rows(bank, `update bank.deliveries set state = 'failed' where attempts > 0 and accounts = '{a}'`);
    expect(await checker.read(path))
      .to.match(/Backlog 3 .* Being retried 1 .* Failed 1 /)
      .and.match(
        /for a failed, .* 1 attempt · HTTP 500 .* for a waits for its turn .* for b will be tried again/,
      );
    expect(await checker.read(new Links(bank.name).overview)).to.include('Open the deliveries');
    expect(await (await signedIn(web, 'viewer')).read(path)).not.to.match(/Send again|Discard/);

    expect((await checker.get(path)).html.split('<main')[1], 'its buttons have no boxes').not.to.match(
      /<input(?! type="hidden")/,
    );

    got();
    answer(200);
    await press('discard_changes', 'id="change-');
    await press('redeliver_changes');
    await deliver();
    expect(got()).to.have.members(['second', 'other']);
    expect(await checker.read(path)).to.include('Backlog 0 Up to date');
  });

  it('says that an endpoint has gone, and enables it', async () => {
    await subscribeAll(bank);
    answer(410);
    await pay('a', 'first');
    await deliver();
    expect(await checker.read(path)).to.match(/app answered 410 Gone.* once the endpoint is enabled/);
    await press('enable_endpoint');
    expect(await checker.read(path)).not.to.include('410 Gone');
  });

  it("shows each endpoint's messages too, and sends one again", async () => {
    await queue(bank, 3);
    await rows(bank, `update bank.outbox set state = 'failed' where step = 'write.0'`);
    expect(await checker.read(path)).to.match(/post 2 1 .* letter for a was not delivered to post/);
    await press('redeliver');
    expect(await checker.read(path)).to.include('post 3 0');
  });
});

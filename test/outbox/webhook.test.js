import { expect } from 'chai';
import { Webhook } from 'standardwebhooks';
import { retryGate } from '#src/gates/decisions.js';
import { endpointsOf } from '#src/postgres/gates/jobs.js';
import { readStatus } from '#src/postgres/status/status.js';
import { deliverDue } from '#src/outbox/delivery.js';
import { readEndpoints } from '#src/postgres/bank/endpoints.js';
import { command, connect, rows } from '../support/bank.js';
import { freshDatabase, queryOnce } from '../support/database.js';
import { column } from '../support/facts.js';
import {
  approve,
  CHECKER,
  gatedBank,
  hold,
  messagesOf,
  queue,
  SECRET,
  useReceivers,
  withEndpoints,
} from '../support/gates.js';
import { settle, useBanks } from '../support/stepping.js';
import { daybook, openWeb, outcome } from '../support/web.js';

const secretOf = (bytes) => Buffer.alloc(bytes, 9).toString('base64');

describe('a webhook', () => {
  const place = useBanks();
  const listen = useReceivers();
  let shared;
  let made = 0;
  before(async () => (shared = await gatedBank(place.banks)));

  /** An endpoint with a name of its own, so that tests can share a bank. */
  async function answering(status, headers, options) {
    const [receiver, endpoint] = [await listen(options), `post${++made}`];
    receiver.answer = (response) => response.writeHead(status, headers).end();
    const bank = withEndpoints(shared, { [endpoint]: receiver.endpoint });
    return {
      receiver,
      bank,
      endpoint,
      send: async (content) => {
        await queue(bank, 1, { endpoint, ...content });
        await rows(bank, "update bank.outbox set due_at = now() where state = 'queued'");
        await deliverDue(bank, endpointsOf(bank).get(endpoint));
      },
      states: async () =>
        (await messagesOf(bank)).filter((each) => each.endpoint === endpoint).map(({ state }) => state),
    };
  }

  it('that must not go twice is in doubt after a 500, 502 or 504, and is not sent again', async () => {
    for (const status of [500, 502, 504]) {
      const { receiver, bank, endpoint, send, states } = await answering(status);
      await send({ once: true });
      const gate = await approve(bank, await hold(bank, 'action', { endpoint }));
      expect(gate).to.include({ outcome: 'in_doubt', error: `HTTP ${status}` });
      expect([await states(), receiver.calls.length]).to.eql([['in_doubt', 'in_doubt'], 2]);
    }
    const { send, states } = await answering(500, {}, { deduplicates: true });
    await send({ once: true });
    expect(await states()).to.eql(['queued']);
  });

  it('takes a secret of 24 to 64 bytes, counted after decoding', () => {
    const read = (endpoint) => () =>
      readEndpoints(JSON.stringify({ shop: { url: 'https://post.example', ...endpoint } }));
    for (const bytes of [22, 23]) expect(read({ secret: secretOf(bytes) })).to.throw('24 bytes or more');
    for (const bytes of [24, 64]) expect(read({ secret: secretOf(bytes) })).not.to.throw();
    expect(read({ secret: secretOf(65) })).to.throw('64 bytes or fewer');
    expect(read({ secret: SECRET, old_secrets: [secretOf(22)] })).to.throw('old_secrets.0: must be 24');
  });

  it('is signed with the new secret and the old while they are rotated', async () => {
    const secret = secretOf(32);
    const { receiver, send, states } = await answering(200, {}, { secret, old_secrets: [SECRET] });
    let headers;
    receiver.answer = (response) => {
      ({ headers } = response.req);
      response.end();
    };
    await send();
    const [{ body }] = receiver.calls;
    expect(new Webhook(secret).verify(JSON.stringify(body), headers)).to.eql(body);
    expect(await states()).to.eql(['delivered']);
  });

  it('waits as long as Retry-After asks, up to a day, and so does every other message to that endpoint', async () => {
    const inAnHour = new Date(Date.now() + 3_600_000).toUTCString();
    for (const [status, asked, seconds] of [
      [503, '600', 600],
      [429, inAnHour, 3600],
      [503, '9'.repeat(400), 86_400],
    ]) {
      const { receiver, bank, endpoint, send } = await answering(status, { 'retry-after': asked });
      await send();
      await send();
      expect(receiver.calls).to.have.length(1);
      const [wait] = await column(
        bank,
        `select date_part('epoch', paused_until - now()) from bank.outbox_endpoints where endpoint = '${endpoint}'`,
      );
      expect(wait).to.be.within(seconds - 60, seconds + 1);
      await rows(bank, 'update bank.outbox_endpoints set paused_until = now()');
      await send();
      expect(receiver.calls).to.have.length(4);
    }
    const { receiver, send } = await answering(503, { 'retry-after': 'soon' });
    await send();
    await send();
    expect(receiver.calls).to.have.length(3);
  });

  it('stops at a 410, warns, and loses nothing, until the endpoint is enabled', async () => {
    const { receiver, bank, endpoint, send, states } = await answering(410);
    const warnings = async () =>
      (await readStatus(bank)).warnings.filter(({ message }) => message.includes('410 Gone'));
    await send();
    await send();
    const gate = await approve(bank, await hold(bank, 'action', { endpoint }));
    expect([gate.outcome, receiver.calls.length]).to.eql(['failed', 1]);
    expect((await warnings())[0].next).to.include(`outbox enable ${endpoint}`);
    const enabled = await daybook(
      { DATABASE_URL: place.url },
      'outbox',
      'enable',
      endpoint,
      '--bank',
      bank.name,
    );
    expect(enabled.code).to.equal(0);
    expect((await retryGate(bank, gate.id, CHECKER)).error).to.equal('HTTP 410');
    const web = await openWeb(place.url);
    try {
      const api = await web.as(bank, 'checker');
      const enable = async () => outcome(await api.post(`/endpoints/${endpoint}/enable`));
      expect([await enable(), await enable()]).to.eql(['200', '422 not_disabled']);
    } finally {
      await web.stop();
    }
    receiver.answer = (response) => response.end();
    await retryGate(bank, gate.id, CHECKER);
    await send();
    expect([new Set(await states()), await warnings()]).to.eql([new Set(['delivered']), []]);
  });
});

describe("a message's id", () => {
  const KYC = { workflow: 'kyc', product: 'saver', remind_after_days: 1, expire_after_days: 2 };
  const PROMOTION = { workflow: 'promotion', account: 'a', bonus: '1', days: 5 };

  /** The ids of messages from a keyed command, from an instance that was already running, and from time passing. */
  async function goOn(bank) {
    await command(bank, 'instance', { ...KYC, account: 'later' }, { key: 'k' });
    await settle(bank, '2026-04-04');
    return (await messagesOf(bank)).map(({ webhook_id }) => webhook_id);
  }

  it('is the same when a copy of the bank makes the message again, and never that of another bank', async () => {
    const [original, copy] = [await freshDatabase(), await freshDatabase()];
    const using = async (url, use) => {
      const banks = await connect(url);
      return use(banks).finally(() => banks.host.database.close());
    };
    const begin = async (banks) => {
      const bank = await gatedBank(banks);
      await command(bank, 'instance', { ...KYC, account: 'earlier' });
      return bank;
    };
    const { name } = await using(original.url, begin);
    const nameOf = ({ url }) => new URL(url).pathname.slice(1);
    await copy.drop();
    await queryOnce(
      process.env.TEST_DATABASE_URL,
      `create database ${nameOf(copy)} template ${nameOf(original)}`,
    );
    const [first, other] = await using(original.url, async (banks) => [
      await goOn(await banks.find(name)),
      await goOn(await begin(banks)),
    ]);
    const again = await using(copy.url, async (banks) => {
      const bank = await banks.find(name);
      // Ids need not go on from where they stood.
      await rows(bank, "select setval('bank.events_id_seq', 5000)");
      return goOn(bank);
    });
    expect(first).to.have.length(4);
    expect(again).to.eql(first);
    expect(new Set([...first, ...other]).size).to.equal(8);
    await Promise.all([original.drop(), copy.drop()]);
  });

  describe('within one bank', () => {
    const place = useBanks();

    it('differs for two messages that say the same at the same instant', async () => {
      const bank = await gatedBank(place.banks, { settings: false });
      for (let round = 0; round < 2; round += 1) {
        const { cause_id } = await command(bank, 'instance', PROMOTION);
        await command(bank, 'cancellation', { instance: cause_id });
      }
      expect(new Set((await messagesOf(bank)).map(({ webhook_id }) => webhook_id)).size).to.equal(4);
    });
  });
});

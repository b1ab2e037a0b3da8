import { once } from 'node:events';
import { request } from 'node:http';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import fc from 'fast-check';
import { halt, runBank } from '../support/bank.js';
import { expectVerified } from '../support/facts.js';
import { SHOP, useWeb } from '../support/web.js';

const GOOD = {
  '/payments': { from: 'a', to: 'b', amount: '0.01', reference: 'rent' },
  '/payments/batch': { payments: [{ to: 'a', amount: '1' }] },
  '/accounts': { account: 'c', product: 'saver', name: 'C', linked_account: 'a', rate: '1', tiers: [] },
  '/adjustments': { account: 'a', amount: '1', ledger_account: 'waivers', reason: 'why' },
  '/publications': { series: 'base', rate: '5', at: '2026-02-01' },
  '/settings': { product: 'saver', key: 'rate', value: { tracks: 'base' }, at: '2026-02-01' },
  '/apply': { products: { bond: { rules: 'term_deposit', rate: '1', term_months: 3 } }, settings: [] },
  '/instances': { workflow: 'promotion', account: 'a', bonus: '1', days: 3 },
  '/gates/1/resolution': { intent: 'answer', answer: 'yes', note: 'seen' },
  '/clock/pace': { seconds_per_day: null },
};

const odd = fc.oneof(
  fc.jsonValue({ maxDepth: 2, stringUnit: 'binary' }),
  fc.constantFrom('', 'constructor', '__proto__', '-0', '1e9', '9'.repeat(19), 2 ** 63, -1e300, 1e-300),
  fc.constantFrom('0000-01-01', '9999-12-31', '2026-02-30', '2026-01-05T24:60', '+275760-09-13'),
  fc.constantFrom('x'.repeat(60_000), '1'.repeat(60_000), Array(20_000).fill(0)),
);

/** The value with one of its parts replaced. */
function spoiled(value) {
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : [];
  const within = keys.map((key) =>
    spoiled(value[key]).map((part) =>
      Array.isArray(value) ? value.with(key, part) : { ...value, [key]: part },
    ),
  );
  return fc.oneof(odd, ...within);
}

/** Its bytes, with a stretch cut out and others put in. */
function garbled(value) {
  const bytes = Buffer.from(JSON.stringify(value));
  return fc
    .tuple(fc.nat(bytes.length), fc.nat(4), fc.uint8Array({ maxLength: 3 }))
    .map(([at, cut, added]) => Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + cut)]));
}

describe('seeded bad input over HTTP', () => {
  const { fleet, web } = useWeb();
  let bank;
  before(async () => (bank = await runBank(fleet.banks, SHOP)));

  it('is taken or refused with a short reason, never with a 5xx, and leaves the books sound', async () => {
    const api = await web.as(bank);
    const requests = Object.entries(GOOD).map(([path, body]) =>
      fc.tuple(fc.constant(path), fc.oneof(spoiled(body).map(JSON.stringify), garbled(body))),
    );
    const drawn = fc.sample(fc.oneof(...requests), { seed: 1, numRuns: 120 });
    for (const [n, [path, body]] of drawn.entries()) {
      const reply = await api.post(path, body, `key-${n}`);
      const sent = `${path} ${String(body).slice(0, 300)}`;
      expect(reply.status, sent).to.be.below(500);
      if (reply.status >= 400) expect(reply.body.detail.length, sent).to.be.within(1, 2000);
    }
    expect(await halt(bank)).to.equal('at_rest');
    await expectVerified(bank);
  });

  it('refuses a body that never ends, and a compressed one', async () => {
    const authorization = `Bearer ${await web.token('admin')}`;
    function* endless() {
      for (;;) yield Buffer.alloc(65_536, ' ');
    }
    for (const [body, encoding, status] of [
      [endless(), 'identity', 413],
      [[gzipSync(Buffer.alloc(2 ** 23, ' '))], 'gzip', 415],
    ]) {
      const sending = request(`${web.url}/v1/banks/${bank.name}/payments`, {
        method: 'POST',
        headers: { authorization, 'idempotency-key': 'long', 'content-encoding': encoding },
      });
      const source = Readable.from(body);
      source.pipe(sending);
      const [{ statusCode }] = await once(sending, 'response').finally(() => source.destroy());
      sending.on('error', () => undefined).destroy();
      expect(statusCode).to.equal(status);
    }
  });
});

/** Requests that the first release stored in words that mean something else today. */

import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { migrateAll } from '#src/postgres/banks/migrate.js';
import { freshDatabase, queryOnce } from '../support/database.js';
import { openWeb, outcome } from '../support/web.js';

const fixture = (name) => readFileSync(new URL(`format-1/${name}`, import.meta.url), 'utf8');
const release = JSON.parse(fixture('expected.json'));
const keyed = (key) => release.keyed.find((each) => each.key === key);

/** Gives `use` the wall-clock bank, migrated after its one open proposal was given this payload. */
async function withProposal(payload, use) {
  const { url, drop } = await freshDatabase();
  await queryOnce(url, fixture('dump.sql'));
  const [{ id }] = await queryOnce(url, `select id from daybook.banks where name = 'live'`);
  const gates = `daybook_bank_${id}.gates`;
  await queryOnce(
    url,
    `alter table ${gates} disable trigger user; update ${gates} set payload = '${JSON.stringify(payload)}';
    alter table ${gates} enable trigger user`,
  );
  await migrateAll({ url, role: 'test' });
  const web = await openWeb(url, { wall: () => Date.parse(release.wall) + 3_600_000 });
  try {
    const api = await web.as({ name: 'live' });
    const path = `/gates/${keyed('large').reply.gate.id}/resolution`;
    await use(api, async () => (await api.post(path, { intent: 'approve' })).body.outcome);
  } finally {
    await web.stop();
    await drop();
  }
}

describe("the first release's requests", () => {
  it('match a key that was stored in quotes, or without, in either spelling', () =>
    withProposal({}, async (api) => {
      for (const [stored, sent] of [
        ['"quoted"', 'quoted'],
        ['single', '"single"'],
        ['opening', '"opening"'],
      ]) {
        const { path, body, reply } = keyed(stored);
        expect((await api.post(path, body, sent)).body, sent).to.include(reply);
      }
      expect((await api.get('/payments/by-key/quoted')).body.id).to.equal(keyed('"quoted"').reply.id);
      expect(outcome(await api.pay({ to: 'a', amount: '9' }, 'quoted'))).to.equal(
        '422 idempotency_key_reused',
      );
    }));

  it('pay from outside where a proposal has an empty side', () =>
    withProposal(
      {
        command: 'payment',
        input: { from: '', to: 'b', amount: '6000' },
        changes: [{ scope: 'account', subject: 'b', key: 'balance', before: '0.000', after: '6000.000' }],
      },
      async (api, approve) => {
        expect(await approve()).to.equal('succeeded');
        expect(await api.balance('b')).to.equal('6000.000');
      },
    ));

  it('settle with the outside where a proposal to close names no payee', () => {
    const changes = [
      { scope: 'account', subject: 'a', key: 'status', before: 'open', after: 'closed' },
      { scope: 'account', subject: 'a', key: 'balance', before: '8988.495', after: '0.000' },
    ];
    return withProposal({ command: 'closing', input: { account: 'a' }, changes }, async (api, approve) => {
      expect(await approve()).to.equal('succeeded');
      expect((await api.get('/accounts/a')).body.status).to.equal('closed');
    });
  });
});

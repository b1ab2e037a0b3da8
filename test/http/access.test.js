import { expect } from 'chai';
import { ROLES } from '#src/operations/roles.js';
import { SignIns } from '#src/http/access/sign-ins.js';
import { createToken } from '#src/http/access/tokens.js';
import { ROUTES } from '#src/http/routes.js';
import { runBank } from '../support/bank.js';
import { queryOnce } from '../support/database.js';
import { failureOf, until } from '../support/waiting.js';
import { client, daybook, outcome, SHOP, useWeb } from '../support/web.js';

/** Written out here, so that a route with the wrong permission, or a new one with any, fails until it is thought about. */
const POSTS_BY_ROLES = {
  [ROLES.join(' ')]: ['quote'],
  'service scheme maker admin': [
    'pay',
    'pay_batch',
    'reverse_payment',
    'reverse_instalment',
    'place_hold',
    'capture_hold',
    'adjust_hold',
    'void_hold',
    'create_standing_order',
    'skip_standing_order',
    'cancel_standing_order',
    'create_customer',
    'correct_customer',
    'set_holders',
    'open_account',
    'freeze_account',
    'unfreeze_account',
    'link_account',
    'close_account',
    'start_instance',
    'cancel_gate',
  ],
  admin: ['erase_customer'],
  'maker checker admin': ['resolve_gate', 'give_up_gate'],
  'checker admin': [
    'retry_gate',
    'acknowledge_gate',
    'redeliver_message',
    'discard_message',
    'enable_endpoint',
    'redeliver_changes',
    'discard_changes',
    'remove_endpoint',
  ],
  'maker admin': [
    'adjust',
    'set_account_aside',
    'take_action',
    'publish',
    'set',
    'withdraw_setting',
    'apply',
    'try_apply',
    'advance_clock',
    'fork',
    'what_if',
    'risk',
    'cancel_what_if',
    'delete_what_if',
    'cancel_risk_pack',
    'delete_risk_pack',
    'pause_clock',
    'resume_clock',
    'step_clock',
    'pace_clock',
    'retry_job',
    'add_schedule',
    'run_schedule',
    'pause_schedule',
    'resume_schedule',
    'remove_schedule',
    'retry_blocks',
    'cancel_instance',
  ],
};

function rolesFor({ method, name }) {
  if (method === 'get') return ROLES.join(' ');
  return Object.keys(POSTS_BY_ROLES).find((roles) => POSTS_BY_ROLES[roles].includes(name));
}

describe('access over HTTP', () => {
  const { fleet, web } = useWeb();
  let bank;
  const pathOf = ({ path }, name = bank.name) => path.replace(':bank', name).replaceAll(/:\w+/g, '999');
  const token = (...words) => daybook({ DATABASE_URL: fleet.url }, 'token', ...words);

  before(async () => {
    bank = await runBank(fleet.banks, SHOP);
  });

  it('lets each role through to its own routes and no others, and nobody without a token', async () => {
    const clients = await Promise.all(ROLES.map(async (role) => client(web.url, await web.token(role))));
    for (const route of ROUTES) {
      const replies = await Promise.all(clients.map((each) => each.send(route.method, pathOf(route))));
      const admitted = ROLES.filter((_, index) => replies[index].status !== 403);
      expect(admitted.join(' '), route.name).to.equal(rolesFor(route));
      for (const { status } of replies) expect(status, route.name).not.to.be.oneOf([401, 500]);
      const { status, headers } = await client(web.url).send(route.method, pathOf(route));
      expect([status, headers.get('www-authenticate')], route.name).to.eql([401, 'Bearer']);
    }
    expect((await client(web.url).get('/anything')).status).to.equal(401);
  });

  it('keeps a token for one bank out of every other, without saying which exist', async () => {
    const other = await runBank(fleet.banks, SHOP);
    const api = client(web.url, await web.token('admin', { bank: other }));
    for (const route of ROUTES.filter(({ scope }) => scope === 'bank')) {
      expect(outcome(await api.send(route.method, pathOf(route))), route.name).to.equal('403 forbidden');
    }
    expect(outcome(await api.get('/v1/banks/nowhere/accounts'))).to.equal('403 forbidden');
    expect(outcome(await api.get(`/v1/banks/${other.name}/accounts`))).to.equal('200');
    for (const [path, field] of [
      ['/about.json', 'banks'],
      ['/v1/banks', 'data'],
    ]) {
      expect((await api.get(path)).body[field].map((each) => each.bank)).to.eql([other.name]);
    }
    expect(outcome(await api.get('/metrics'))).to.equal('403 forbidden');
    await fleet.banks.drop(other);
    await until(async () => (await api.get('/openapi.json')).status === 401);
  });

  it('prints a token once, keeps only its hash, and stops taking it soon after it is revoked', async () => {
    const made = (await token('create', 'Viewer One', '--role', 'viewer', '--bank', bank.name)).stdout;
    expect(made).to.match(/^daybook_[\w-]{43}\n$/);
    const api = client(`${web.url}/v1/banks/${bank.name}`, made.trim());
    expect(await api.balance('a')).to.equal('100.00');
    const stored = JSON.stringify(await queryOnce(fleet.url, 'select * from daybook.tokens'));
    expect(stored).not.to.contain(made.slice(8, 30));
    expect((await token('revoke', 'Viewer One')).stdout).to.equal('Revoked 1 token.\n');
    const [listed, unknown] = await Promise.all([token('list', '--json'), token('revoke', '9999')]);
    expect(JSON.parse(listed.stdout).at(-1))
      .to.include({ person: 'Viewer One', role: 'viewer', bank: bank.name })
      .and.to.have.property('revoked_at')
      .that.is.a('string');
    expect(unknown.code).to.equal(2);
    await until(async () => (await api.get('/accounts/a')).status === 401);
  });

  it("limits an address's failures, without shutting out good tokens or other addresses", async () => {
    const { pool } = bank.database;
    const good = await createToken(pool, { person: 'app', role: 'service' });
    const signIns = new SignIns(pool);
    const refusal = (address) => failureOf(signIns.callerOf('wrong', address));
    for (let tries = 0; tries < 20; tries += 1) expect((await refusal('192.0.2.1')).status).to.equal(401);
    expect(await refusal('192.0.2.1')).to.deep.include({ status: 429, extras: { retryAfter: 60 } });
    expect((await refusal('192.0.2.2')).status).to.equal(401);
    expect((await signIns.callerOf(good.token, '192.0.2.1')).person).to.equal('app');
    signIns.close();
  });

  it('sends security headers with a reply and with a problem', async () => {
    for (const path of ['/healthz', '/about.json']) {
      const headers = Object.fromEntries((await client(web.url).get(path)).headers);
      expect(headers).to.include({ 'x-content-type-options': 'nosniff', 'cache-control': 'no-store' });
      expect(headers['content-security-policy']).to.contain("default-src 'none'");
      expect(headers).to.include.keys('strict-transport-security').and.not.to.have.any.keys('x-powered-by');
    }
  });
});

import { expect } from 'chai';
import { PAGES } from '#src/console/pages/table.js';
import { consoleRouter } from '#src/console/router.js';
import { issueLink } from '#src/console/sessions.js';
import { ROLES } from '#src/operations/roles.js';
import { revokeTokens } from '#src/http/access/tokens.js';
import { runBank } from '../support/bank.js';
import { signedIn, visitor } from '../support/console.js';
import { freshDatabase, queryOnce } from '../support/database.js';
import { openWeb, SHOP, spawnWeb, useWeb } from '../support/web.js';

/** Written out here, so that a form with the wrong permission, or a new one with any, fails until it is thought about. */
const FORMS_BY_ROLES = {
  'service scheme maker admin':
    'pay freeze unfreeze open add_customer correct holders link close reverse cancel ' +
    'pay_in pay_legs open_quoted reverse_instalment hold capture adjust_hold void order skip_order cancel_order',
  admin: 'erase',
  'maker checker admin': 'resolve give_up',
  'checker admin': 'retry acknowledge redeliver discard redeliver_changes discard_changes enable_endpoint',
  'maker admin':
    'run pause resume step pace retry_blocks set set_policy publish withdraw adjust set_aside act ' +
    'fork measure delete_fork remove_schedule cancel_what_if delete_what_if cancel_risk_pack delete_risk_pack run_schedule pause_schedule resume_schedule retry_job',
};

const FORMS = PAGES.flatMap((page) => Object.keys(page.actions ?? {}).map((name) => ({ page, name })));

describe('access to the console', () => {
  const { fleet, web } = useWeb({ pages: consoleRouter });
  let bank;
  let other;
  const pathOf = ({ path }, { name } = bank) =>
    `/console/banks/${name}${path.replaceAll(/:\w+/g, '999')}?id=nobody&of=${name}`;
  const overview = () => `/console/banks/${bank.name}`;

  before(
    async () => ([bank, other] = await Promise.all([runBank(fleet.banks, SHOP), runBank(fleet.banks, SHOP)])),
  );

  it('sends whoever has no session to sign in, from every page and form', async () => {
    const stranger = visitor(web.url);
    await stranger.get('/console/sign-in');
    const replies = [await stranger.get('/console/banks'), await stranger.get('/console/nothing')];
    for (const page of PAGES) replies.push(await stranger.get(pathOf(page)));
    for (const { page, name } of FORMS) replies.push(await stranger.post(pathOf(page), { do: name }));
    for (const { status, location } of replies)
      expect(`${status} ${location}`).to.match(/^303 \/console\/sign-in\?next=/);
  });

  it('lets each role send just the forms that are written down for it', async () => {
    const allowed = new Map(FORMS.map((form) => [form, []]));
    for (const role of ROLES) {
      const person = await signedIn(web, role);
      for (const [{ page, name }, roles] of allowed) {
        const { status } = await person.post(pathOf(page, other), { do: name });
        expect(status, name).to.be.below(500);
        if (status !== 403) roles.push(role);
      }
    }
    for (const [{ name }, roles] of allowed)
      expect(FORMS_BY_ROLES[roles.join(' ')]?.split(' '), `${name} by ${roles.join(' ')}`).to.include(name);
  });

  it('refuses a form that its page does not have', async () => {
    const admin = await signedIn(web, 'admin');
    for (const name of ['', 'pay', 'constructor', '__proto__'])
      expect((await admin.post(overview(), { do: name })).status, name).to.equal(400);
  });

  it("refuses every form without the session's CSRF token, or from another site", async () => {
    const [admin, colleague] = [await signedIn(web, 'admin'), await signedIn(web, 'admin')];
    const forms = FORMS.map(({ page, name }) => [pathOf(page), { do: name }]);
    forms.push(['/console/sign-out', {}], ['/console/sign-in', { token: await web.token('admin') }]);
    for (const [path, fields] of forms) {
      const replies = [
        await admin.post(path, { ...fields, csrf: '' }),
        await admin.post(path, { ...fields, csrf: colleague.csrf }),
        await admin.post(path, fields, { 'sec-fetch-site': 'same-site' }),
      ];
      expect(
        replies.map(({ status }) => status),
        `${path} ${fields.do}`,
      ).to.eql([403, 403, 403]);
    }
  });

  it('shows a token for one bank nothing of any other', async () => {
    const local = await signedIn(web, 'admin', { bank });
    expect(await local.read('/console/banks'))
      .to.include(`${bank.name} `)
      .and.not.include(`${other.name} `);
    for (const page of PAGES) {
      expect((await local.get(pathOf(page, other))).status, page.name).to.equal(403);
      const isRefused = (await local.get(pathOf(page))).status === 403;
      expect(isRefused, page.name).to.equal(['what-if', 'risk', 'fleet'].includes(page.section));
    }
    for (const { page, name } of FORMS)
      expect((await local.post(pathOf(page, other), { do: name })).status, name).to.equal(403);
  });

  it('gives a new cookie that scripts cannot read, and that is Secure behind TLS', async () => {
    const token = await web.token('viewer');
    const person = visitor(web.url);
    await person.get('/console/sign-in');
    const before = person.cookie;
    const cookieOf = async (who, headers) => (await who.signIn(token, '', headers)).headers.get('set-cookie');
    expect(await cookieOf(person))
      .to.match(/; Path=\/console; HttpOnly; SameSite=Lax$/)
      .and.not.include(before);
    expect(await cookieOf(visitor(web.url), { 'x-forwarded-proto': 'https' })).to.include('; Secure');
    expect(await cookieOf(visitor(web.url), { origin: 'https://bank.example' })).to.include('; Secure');
    const stored = await queryOnce(fleet.url, 'select * from daybook.sessions');
    expect(JSON.stringify(stored)).not.to.include(person.cookie.split('=')[1]);
  });

  const ENDINGS = {
    'its token is revoked': () => revokeTokens(bank.database.pool, { person: 'leaver' }),
    'it grows old': () => queryOnce(fleet.url, 'update daybook.sessions set expires_at = now()'),
    'its holder signs out': (person) => person.post('/console/sign-out'),
  };
  for (const [when, end] of Object.entries(ENDINGS)) {
    it(`ends a session at once when ${when}`, async () => {
      const person = await signedIn(web, 'viewer', { person: 'leaver' });
      const { cookie } = person;
      await person.read(overview());
      await end(person);
      expect((await person.get(overview(), { headers: { cookie } })).status).to.equal(303);
    });
  }

  it('goes on after signing in only to a page of the console', async () => {
    const token = await web.token('viewer');
    const after = async (next) =>
      (await visitor(web.url).signIn(token, `?next=${encodeURIComponent(next)}`)).location;
    expect(await after(`${overview()}/account?id=a`)).to.equal(`${overview()}/account?id=a`);
    const elsewhere = [
      'https://example.com/console/',
      '//example.com/console/',
      '/\\example.com/console/',
      '/console/..//example.com',
      'javascript:1',
      'http://[',
    ];
    for (const next of elsewhere) expect(await after(next), next).to.equal('/console');
  });

  it('limits failed sign-ins, and still admits a good token', async () => {
    const own = await openWeb(fleet.url, { pages: consoleRouter });
    try {
      const [person, token] = [visitor(own.url), await own.token('viewer')];
      const statuses = [];
      while (statuses.length < 21) statuses.push((await person.signIn('daybook_wrong')).status);
      expect(statuses).to.eql([...Array(20).fill(401), 429]);
      expect((await person.signIn(` ${token}\n`)).status).to.equal(303);
    } finally {
      await own.stop();
    }
  });

  it('allows no inline script or style, no framing and no caching', async () => {
    const { headers } = await visitor(web.url).get('/console/sign-in');
    expect(headers.get('content-security-policy'))
      .to.include("default-src 'none';script-src 'self';style-src 'self';")
      .and.include("frame-ancestors 'none'");
    expect(headers.get('cache-control')).to.equal('no-store');
  });

  it("does not open the API to a session's cookie", async () => {
    const admin = await signedIn(web, 'admin');
    expect((await admin.get(`/v1/banks/${bank.name}/status`)).status).to.equal(401);
  });

  it('offers no sign-in link once anyone has made a token', async () => {
    await web.token('viewer');
    expect(await issueLink(bank.database.pool, 'owner')).to.equal(undefined);
  });

  it('prints a link on a first local serve, which signs in once, even under a user id that has no name', async () => {
    const database = await freshDatabase();
    const nameless = `import os from 'node:os'; import { syncBuiltinESMExports } from 'node:module';
      os.userInfo = () => { throw new Error('uv_os_get_passwd returned ENOENT'); }; syncBuiltinESMExports();`;
    const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(nameless)}`;
    const server = await spawnWeb({ DATABASE_URL: database.url, NODE_OPTIONS }, 'serve', '--workers', '0');
    try {
      const [link] = /\/console\/sign-in\?code=\S+/.exec(server.output());
      const [first, second] = [visitor(server.url), visitor(server.url)];
      expect((await first.get(link)).status).to.equal(303);
      expect(await first.read('/console'))
        .to.include('admin')
        .and.include('There is no bank yet');
      expect((await second.get(link)).status).to.equal(401);
      expect((await second.get('/console')).status).to.equal(303);
    } finally {
      server.child.kill();
      await server.exited;
      await database.drop();
    }
  });
});

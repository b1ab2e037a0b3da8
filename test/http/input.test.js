import { expect } from 'chai';
import { ROUTES } from '#src/http/routes.js';
import { rows, runBank } from '../support/bank.js';
import { client, outcome, SHOP, useWeb } from '../support/web.js';

describe('bad input over HTTP', () => {
  const { fleet, web } = useWeb();
  let bank;
  let api;

  before(async () => {
    bank = await runBank(fleet.banks, SHOP);
    api = await web.as(bank);
  });

  const nested = (depth) => `{"to": "b", "amount": ${'['.repeat(depth)}${']'.repeat(depth)}}`;

  for (const [what, body, expected, detail] of [
    ['malformed JSON', '{"to": "b",', '400 malformed_json', 'position 11'],
    ['a field given twice', '{"to": "b", "amount": 1, "amount": 2}', '400 malformed_json', 'amount'],
    ['bytes that are not UTF-8', Buffer.from('{"to":"\xe9"}', 'latin1'), '400 malformed_json', 'utf-8'],
    ['a NUL', { to: 'b', amount: '1', reference: 'a\0' }, '400 invalid_input', 'reference: holds a NUL'],
    ['half a surrogate pair', { to: '\ud800', amount: '1' }, '400 invalid_input', 'to: holds'],
    ['__proto__', '{"to": "b", "__proto__": {"amount": "1"}}', '400 invalid_input', '__proto__: cannot'],
    ['a huge number', '{"to": "b", "amount": 1e999}', '400 invalid_input', 'amount: "1e999"'],
    [
      'an amount past the limit',
      { to: 'b', amount: '9'.repeat(30) },
      '400 invalid_input',
      'beyond the limit',
    ],
    ['a misspelt field', { to: 'b', amount: '1', form: 'a' }, '400 invalid_input', '"form"'],
    ['no body', undefined, '400 invalid_input', 'amount: is required'],
    ['deep nesting', nested(20), '400 invalid_input', 'nested deeper'],
    ['nesting that would fill the stack', nested(30_000), '400 invalid_input', 'nested deeper'],
    ['a long body', { reference: 'x'.repeat(70_000) }, '413 body_too_large', '65536 bytes'],
    ['an unknown account', { to: 'constructor', amount: '1' }, '422 unknown_account', 'constructor'],
  ]) {
    it(`names the cause of ${what}`, async () => {
      const reply = await api.pay(body);
      expect(outcome(reply)).to.equal(expected);
      expect(reply.body.detail).to.contain(detail);
    });
  }

  it('takes a body with a byte order mark', async () => {
    expect(outcome(await api.pay('\ufeff{"to": "b", "amount": "1"}'))).to.equal('201');
  });

  it('names what is wrong with a path, a query or a key', async () => {
    const root = client(web.url, await web.token('admin'));
    for (const [reply, expected, detail] of [
      [await root.get('/v1/banks/nowhere/accounts'), '404 unknown_bank', 'nowhere'],
      [await root.get('/v1/banks/%00/accounts'), '404 unknown_bank', 'no bank'],
      [await api.get('/accounts/%zz'), '400 bad_request', '%zz'],
      [await api.get('/accounts/nobody'), '404 unknown_account', 'nobody'],
      [await api.post('/accounts/nobody/freeze'), '404 unknown_account', 'nobody'],
      [await api.post('/accounts/a/freeze', { account: 'b' }), '400 invalid_input', 'account: is given'],
      [await api.get('/events/99999999999999999999'), '400 invalid_input', 'id: must be a whole number'],
      [await api.get('/events?limit=1001'), '400 invalid_input', 'limit: must be'],
      [await api.get('/events?cursor=5'), '400 invalid_input', '"cursor"'],
      [
        await api.get('/accounts/a/statement?from=2026-02-30'),
        '400 invalid_input',
        'from: 2026 has no day 30',
      ],
      [await api.pay({ to: 'b', amount: '1' }, 'k'.repeat(256)), '400 invalid_input', 'Idempotency-Key'],
      [await api.get('/nothing'), '404 unknown_route', 'openapi'],
      [await api.send('delete', '/payments'), '405 method_not_allowed', 'POST, GET'],
    ]) {
      expect([outcome(reply), reply.body.detail]).to.satisfy(
        ([got, said]) => got === expected && said.includes(detail),
        `${expected} ${detail}`,
      );
    }
  });

  it('never answers 500 for a bank that has just been dropped', async () => {
    const doomed = await runBank(fleet.banks, SHOP);
    const its = await web.as(doomed);
    expect(await its.balance('a')).to.equal('100.00');
    await fleet.banks.drop(doomed);
    expect(outcome(await its.pay({ to: 'b', amount: '1' }))).to.be.oneOf([
      '503 bank_replaced',
      '404 unknown_bank',
    ]);
    expect(outcome(await its.get('/accounts/a'))).to.equal('404 unknown_bank');
  });

  it('answers odd values in any place of any route with a 4xx, and writes nothing', async () => {
    const root = client(web.url, await web.token('admin'));
    const count = () => rows(bank, 'select count(*) from bank.events');
    const before = await count();
    const fill = (path, value) => path.replace(':bank', bank.name).replaceAll(/:\w+/g, value);
    for (const { method, path, params, query } of ROUTES) {
      const tries = [
        ...(params ? ['%00', '9'.repeat(400)] : []).map((value) => [fill(path, value)]),
        ...Object.keys(query?.shape ?? {}).flatMap((name) =>
          [`${name}=%00`, `${name}=1&${name}=2`].map((text) => [`${fill(path, '1')}?${text}`]),
        ),
        ...(method === 'post' ? ['7', '"x"', '[]', '{"\\u0000": 1}'] : []).map((body) => [
          fill(path, '1'),
          body,
        ]),
      ];
      for (const [url, body] of tries) {
        expect((await root.send(method, url, body, 'odd')).status, `${url} ${body}`).to.be.within(400, 499);
      }
    }
    expect(await count()).to.eql(before);
  });
});

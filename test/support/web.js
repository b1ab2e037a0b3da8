/** The HTTP API in this process or in its own, and a client that holds every reply to the OpenAPI document. */

import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import Ajv from 'ajv/dist/2020.js';
import { expect } from 'chai';
import { log } from '#src/postgres/driver/log.js';
import { createToken } from '#src/http/access/tokens.js';
import { documentOf } from '#src/http/openapi.js';
import { ROUTES } from '#src/http/routes.js';
import { startWeb } from '#src/http/server.js';
import { WEB_CONNECTIONS } from '#src/http/web.js';
import { connect, useFleet } from './bank.js';
import { until } from './waiting.js';

export const MAIN = fileURLToPath(import.meta.resolve('#src/cli/main.js'));

/** A day-old bank with 100 in `a` and nothing in `b`. */
export const SHOP = {
  end: '2026-01-02',
  market: { base: { '2025-12-01': '4' } },
  products: { saver: { rules: 'savings', rate: '0' } },
  accounts: [
    { account: 'a', product: 'saver', balance: '100' },
    { account: 'b', product: 'saver' },
  ],
};

const document = await documentOf(ROUTES);
const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema(document, 'api');

function expectDocumented(method, url, { status, headers, body }) {
  const { pathname } = new URL(url);
  const matches = (path) => new RegExp(`^${path.replaceAll(/\{\w+\}/g, '[^/]+')}$`).test(pathname);
  const path = Object.keys(document.paths).find((each) => matches(each) && document.paths[each][method]);
  const type = headers.get('content-type');
  const place = path && [
    'paths',
    path,
    method,
    'responses',
    status < 400 ? status : 'default',
    'content',
    type,
  ];
  const pointer = (place ? [...place, 'schema'] : ['components', 'schemas', 'Problem'])
    .map((part) => encodeURIComponent(String(part).replaceAll('/', '~1')))
    .join('/');
  const validate = ajv.getSchema(`api#/${pointer}`);
  expect(validate, `${method} ${pathname} documents ${status} ${type}`).to.be.a('function');
  expect(validate(body), `${JSON.stringify(body)}: ${ajv.errorsText(validate.errors)}`).to.equal(true);
}

/** `get(path)`, `post(path, body, key)` and `pay(body, key)`. A body of text or bytes is sent as it is. */
export function client(base, token) {
  const send = async (method, path, sent, key) => {
    const response = await fetch(base + path, {
      method: method.toUpperCase(),
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...(key && { 'idempotency-key': key }) },
      body: typeof sent === 'object' && !Buffer.isBuffer(sent) ? JSON.stringify(sent) : sent,
    });
    const { status, headers } = response;
    const body = await (headers.get('content-type').includes('json') ? response.json() : response.text());
    expectDocumented(method, base + path, { status, headers, body });
    return { status, headers, body };
  };
  return {
    send,
    get: (path) => send('get', path),
    post: (path, body, key) => send('post', path, body, key),
    pay: (body, key = randomUUID()) => send('post', '/payments', body, key),
    balance: async (account) => (await send('get', `/accounts/${account}`)).body.balance,
  };
}

export function outcome({ status, body }) {
  return body.code ? `${status} ${body.code}` : `${status}`;
}

/** A web server with connections of its own: `{ url, token(role, grant), as(bank, role, person), stop() }`. */
export async function openWeb(databaseUrl, { pages, ...options } = {}) {
  const banks = await connect(databaseUrl, { ...options, connections: WEB_CONNECTIONS });
  const stopping = new AbortController();
  const { level } = log;
  log.level = process.env.LOG_LEVEL ?? 'silent';
  const { url, drained } = await startWeb(banks, { host: '127.0.0.1', port: 0 }, stopping.signal, pages);
  const token = async (role, grant) =>
    (await createToken(banks.host.database.pool, { person: role, role, ...grant })).token;
  return {
    url,
    token,
    as: async (bank, role = 'admin', person = role) =>
      client(`${url}/v1/banks/${bank.name}`, await token(role, { person })),
    async stop() {
      stopping.abort();
      await drained;
      log.level = level;
      await banks.host.database.close();
    },
  };
}

/** Within a `describe`: a fleet, and a web server on its database. */
export function useWeb(options) {
  const web = {};
  after(() => web.stop());
  const fleet = useFleet(options);
  before(async () => Object.assign(web, await openWeb(fleet.url, options)));
  return { fleet, web };
}

/** Runs the command line to its end: `{ code, stdout, stderr }`. */
export function daybook(env, ...words) {
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      [MAIN, ...words],
      { env: { ...process.env, ...env } },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** Starts `web` or `serve` on a free port: `{ url, child, exited, output() }`. */
export async function spawnWeb(env, ...words) {
  const child = spawn(process.execPath, [MAIN, ...words], {
    env: { ...process.env, HOST: '', PORT: '0', ...env },
  });
  const exited = once(child, 'close');
  let output = '';
  child.stderr.on('data', (chunk) => (output += chunk));
  const [url] = await until(() => {
    expect(child.exitCode, output).to.equal(null);
    return /http:\/\/[\d.]+:\d+/.exec(output);
  });
  return { url, child, exited, output: () => output };
}

/** A statement that posts 0.07 under the bank's first root, beside the sequence as the pass does. */
export function postingSql({ schema }, step = 'late') {
  return `insert into ${schema}.postings (cause_id, event_id, at, amount, balance, account_id, booked_on, value_date,
      step, product, ledger_account, rules)
    select 1, 1, now, 7, 7, 1, today, today, '${step}', 'saver', 'cash', 'savings@1' from ${schema}.clock`;
}

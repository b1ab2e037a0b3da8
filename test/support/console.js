/** The console without a browser, and the browser for what needs one. */

import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect } from 'chai';
import { consoleRouter } from '#src/console/router.js';
import { useBanks } from './stepping.js';
import { openWeb } from './web.js';

/** Keeps its cookie, and the CSRF token of the last page that had one. It follows no redirect. */
export function visitor(url) {
  const self = { cookie: '', csrf: '' };
  const send = async (path, { headers, ...init } = {}) => {
    const response = await fetch(url + path, {
      ...init,
      redirect: 'manual',
      headers: { cookie: self.cookie, ...headers },
    });
    const html = await response.text();
    self.cookie = response.headers.getSetCookie()[0]?.split(';')[0] ?? self.cookie;
    self.csrf = /name="csrf" value="([^"]+)"/.exec(html)?.[1] ?? self.csrf;
    const { status } = response;
    return { status, headers: response.headers, location: response.headers.get('location'), html };
  };
  const post = (path, fields, headers) =>
    send(path, {
      method: 'POST',
      headers,
      body: new URLSearchParams({ csrf: self.csrf, copy: randomUUID(), ...fields }),
    });
  return Object.assign(self, {
    get: send,
    post,
    async signIn(token, query = '', headers = {}) {
      await send('/console/sign-in');
      const reply = await post(`/console/sign-in${query}`, { token }, headers);
      if (reply.status === 303) await send('/console/banks');
      return reply;
    },
    /** The words of a page that must be there. */
    async read(path) {
      const { status, html } = await send(path);
      expect(status, path).to.equal(200);
      return wordsOf(html);
    },
  });
}

export function wordsOf(html) {
  return html.replaceAll(/<[^>]*>/g, ' ').replaceAll(/\s+/g, ' ');
}

const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'" };

export function unescaped(html) {
  return html.replaceAll(/&(amp|lt|gt|quot|#39);/g, (_, name) => ENTITIES[name]);
}

/** The values in the first form on a page that `does` names, as a browser would send them. */
export function formOn(html, does) {
  const form = html.split('<form').find((each) => each.includes(`name="do" value="${does}"`));
  expect(form, `the form ${does}`).to.be.a('string');
  const fields = [...form.split('</form>')[0].matchAll(/<input[^>]* name="([^"]+)"[^>]* value="([^"]*)"/g)];
  return Object.fromEntries(fields.map(([, name, value]) => [name, unescaped(value)]));
}

/** By field, what a refused form says beside it. */
export function faultsOn({ html }) {
  const faults = [...html.matchAll(/id="fault-([^"]+)">([^<]*)</g)];
  return Object.fromEntries(faults.map(([, name, text]) => [name, unescaped(text)]));
}

export async function signedIn(web, role, grant) {
  const person = visitor(web.url);
  expect((await person.signIn(await web.token(role, grant))).status).to.equal(303);
  return person;
}

/** Within a `describe`: a database with no fleet, the console on it, and someone signed in under each role's name. */
export function useConsole(roles = ['maker'], options = {}) {
  const web = {};
  const people = Object.fromEntries(roles.map((role) => [role, {}]));
  after(() => web.stop());
  const place = useBanks(options);
  before(async () => {
    Object.assign(web, await openWeb(place.url, { ...options, pages: consoleRouter }));
    for (const role of roles) Object.assign(people[role], await signedIn(web, role));
  });
  return { place, web, ...people };
}

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** Undefined on a machine that has none, except under CI. */
export async function launchChromium() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    NAMES.map((name) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM || onPath.find((path) => existsSync(path));
  if (executablePath)
    return (await import('playwright-core')).chromium.launch({ executablePath, args: QUIET });
  const advice = 'Install chromium, or set CHROMIUM to the path of Chromium or Chrome.';
  if (process.env.CI) throw new Error(`The browser tests cannot run. ${advice}`);
  console.warn(`Skipping the browser tests. ${advice}`);
  return undefined;
}

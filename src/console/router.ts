/** The table of pages, on express. Nothing but signing in and the assets is answered without a session. */

import express, { type NextFunction, type Request, type Response, type Router } from 'express';
import helmet from 'helmet';
import { hashOf } from '../http/access/tokens.js';
import { Problem, problemOf } from '../http/problem.js';
import { report, type Replier } from '../http/replier.js';
import type { Web } from '../http/web.js';
import { parsed } from '../operations/input.js';
import { demand, may } from '../operations/roles.js';
import type { Bank } from '../postgres/bank/bank.js';
import { log } from '../postgres/driver/log.js';
import { countAwaiting } from '../postgres/gates/inbox.js';
import { wordsIn } from '../operations/wording/figures.js';
import { assets } from './assets.js';
import { csrfTokenOf, forgetSecret, readForm, readPosted, secretOf, withoutBlanks } from './browser.js';
import { CONSOLE_PATH, Links, SIGN_IN_PATH } from './links.js';
import type { Form, Page, View, Visit } from './page.js';
import { PAGES } from './pages/table.js';
import { Screen } from './screen.js';
import { Sent, type Answer } from './sent.js';
import { endSession } from './sessions.js';
import { signInRoutes, type SignedIn } from './sign-in.js';

const securityHeaders = helmet({
  contentSecurityPolicy: {
    useDefaults: false,
    directives: {
      defaultSrc: "'none'",
      scriptSrc: "'self'",
      styleSrc: "'self'",
      imgSrc: "'self'",
      connectSrc: "'self'",
      formAction: "'self'",
      baseUri: "'none'",
      frameAncestors: "'none'",
    },
  },
  // With no referrer at all, a browser also leaves out a form's origin, which says whether it came over TLS.
  referrerPolicy: { policy: 'same-origin' },
  xFrameOptions: { action: 'deny' },
});

type Reply = Response<unknown, SignedIn>;

export function consoleRouter(web: Web, replier: Replier): Router {
  const screen = new Screen(replier);
  const { pool } = web.banks.host.database;
  const router = express.Router().use(securityHeaders, assets(), signInRoutes(web, screen));

  router.post('/sign-out', async (request, response: Reply) => {
    await readForm(request, response);
    await web.inTurn(() => endSession(pool, response.locals.secret));
    forgetSecret(response);
    screen.redirect(response, SIGN_IN_PATH);
  });
  router.get(['/', '/banks'], async (request, response: Reply) => {
    const banks = await web.inTurn(() => web.banksOf(response.locals.caller));
    const [only, another] = banks;
    if (only && !another && request.path === '/')
      return screen.redirect(response, new Links(only.name).overview);
    screen.show(response, 'banks', { ...frameOf(response), title: 'Banks', banks });
  });
  for (const page of PAGES) {
    const server = new PageServer(web, screen, page);
    router.get(`/banks/:bank${page.path}`, (request, response: Reply) => server.get(request, response));
    router.post(`/banks/:bank${page.path}`, (request, response: Reply) => server.post(request, response));
  }
  router.use(() => {
    throw new Problem(404, 'unknown_page', 'There is no such page');
  });
  router.use(async (error: unknown, request: Request, response: Reply, _next: NextFunction) => {
    const problem = report(error, { route: 'console' });
    const mayHaveActed = request.method === 'POST' && problem.status >= 500;
    const sent = mayHaveActed && (await readForm(request, response).catch(() => undefined));
    if (sent && !(':preview' in sent)) {
      const { ':token': _token, ...form } = sent;
      return screen.show(response, 'unknown', unknownOutcome(request, response, form, problem), problem);
    }
    screen.show(response, 'problem', { ...frameOf(response), title: problem.document.title }, problem);
  });
  return express
    .Router()
    .get('/', (_request, response) => screen.redirect(response, CONSOLE_PATH))
    .use(CONSOLE_PATH, router);
}

/** What the layout shows around a page: as much as is known by the time that it, or its failure, is shown. */
function frameOf({ locals }: Reply): object {
  const { caller, secret, bank } = locals as Partial<SignedIn & { bank: Bank }>;
  return { caller, bank, csrf: secret && csrfTokenOf(secret) };
}

/** The page that offers the same copy of a form again. It reads nothing, since the database may be away. */
function unknownOutcome(request: Request, response: Reply, sent: Form, problem: Problem): View {
  return {
    ...frameOf(response),
    title: 'The outcome is unknown',
    cause: problem.status === 500 ? 'The server failed part-way' : 'The bank did not answer',
    csrf: csrfTokenOf(secretOf(request) ?? ''),
    address: request.originalUrl,
    fields: sent,
  };
}

class PageServer {
  readonly #web: Web;
  readonly #screen: Screen;
  readonly #page: Page;
  /** By key. A second click shares the first's answer, where the bank's own key would make it wait or refuse. */
  readonly #running = new Map<string, Promise<string | void>>();

  constructor(web: Web, screen: Screen, page: Page) {
    this.#web = web;
    this.#screen = screen;
    this.#page = page;
  }

  async get(request: Request, response: Reply): Promise<void> {
    await this.#show(await this.#visit(request, response), response);
  }

  async post(request: Request, response: Reply): Promise<void> {
    const { kept } = response.locals;
    const { form: posted, isStale } = kept
      ? { form: kept, isStale: true }
      : await readPosted(request, response);
    const { ':preview': isPreview, ':token': _token, ...sent } = posted;
    const { do: name = '', copy, ...form } = sent;
    const visit = await this.#visit(request, response);
    const { actions = {} } = this.#page;
    const action = Object.hasOwn(actions, name) ? actions[name] : undefined;
    if (!action || !copy) throw new Problem(400, 'unknown_form', 'This page has no such form');
    const { bank, caller } = visit;
    demand(caller.role, action.permission);
    if (isStale) return this.#show(visit, response, sent, { isKept: true });
    const fields = Object.entries(sent).sort(([a], [b]) => (a < b ? -1 : 1));
    const key = `console:${hashOf(JSON.stringify([caller.person, request.originalUrl, fields]))}`;
    try {
      if (isPreview) {
        const preview = await action.preview?.({ ...visit, form, key });
        if (!preview) throw new Problem(400, 'unknown_form', 'This form has no preview');
        return await this.#show(visit, response, sent, { preview });
      }
      const running = this.#running.get(key) ?? action.run({ ...visit, form, key });
      this.#running.set(key, running);
      const next = await running.finally(() => this.#running.delete(key));
      log.info({ route: `console_${name}`, bank: bank.name, person: caller.person }, 'request');
      this.#screen.redirect(response, next ?? request.originalUrl);
    } catch (error) {
      const problem = problemOf(error);
      // Only a refusal is known to have done nothing.
      if (problem.status >= 500) await this.#web.failureIn(bank, error);
      await this.#show(visit, response, sent, { problem });
    }
  }

  async #visit(request: Request, response: Reply): Promise<Visit> {
    const { caller } = response.locals;
    demand(caller.role, 'read');
    const bank = await this.#web.bankFor(caller, String(request.params.bank));
    Object.assign(response.locals, { bank });
    const { asks, spansBanks } = this.#page;
    if (spansBanks && caller.bank_id !== null)
      throw new Problem(403, 'forbidden', 'This page spans every bank, and this token is for one only');
    const asked = asks && parsed(asks, { ...withoutBlanks(request.query), ...request.params });
    const actor = { by: caller.person, role: caller.role };
    return { web: this.#web, caller, actor, bank, to: new Links(bank.name), asked };
  }

  async #show(visit: Visit, response: Reply, form: Form = {}, answer?: Answer): Promise<void> {
    const { web, bank, actor, asked } = visit;
    const { name, section } = this.#page;
    const [view, awaiting] = await web
      .inTurn(
        async () =>
          [
            await this.#page.read(visit),
            may(actor.role, 'resolve') ? await countAwaiting(bank, actor) : 0,
          ] as const,
      )
      .catch((error: unknown) => web.failureIn(bank, error));
    if (!('title' in view)) return this.#screen.download(response, name, view);
    const whole: View = {
      ...frameOf(response),
      section,
      awaiting,
      asked,
      actions: this.#page.actions,
      form,
      ...view,
      // An update would take the answer away.
      ...(answer && { sent: new Sent(form, answer, wordsIn(bank)), live: undefined }),
    };
    this.#screen.show(response, name, whole, answer && 'problem' in answer ? answer.problem : undefined);
  }
}

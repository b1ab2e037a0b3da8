/** From a token, or the one-time link, to a session. */

import express, { type Request, type Response, type Router } from 'express';
import { log } from '../postgres/driver/log.js';
import type { Bearer } from '../http/access/tokens.js';
import { Problem } from '../http/problem.js';
import { report } from '../http/replier.js';
import type { Web } from '../http/web.js';
import { csrfTokenOf, keepSecret, readForm, secretOf } from './browser.js';
import { pageOrFirst } from './links.js';
import type { Screen } from './screen.js';
import { beginSession, endSession, callerOfSession, newSecret, redeemLink } from './sessions.js';

export function signInRoutes(web: Web, screen: Screen): Router {
  const { pool } = web.banks.host.database;

  /** A browser with no session gets a cookie all the same, for the form to be tied to. */
  function ask(request: Request, response: Response, problem?: Problem): void {
    const secret = secretOf(request) ?? newSecret();
    keepSecret(request, response, secret);
    const view = { title: 'Sign in', csrf: csrfTokenOf(secret), next: pageOrFirst(request.query.next) };
    screen.show(response, 'sign-in', view, problem);
  }

  /** The cookie is always new, so that one planted beforehand is worth nothing. */
  async function admit(request: Request, response: Response, caller: Bearer): Promise<void> {
    const before = secretOf(request);
    if (before) await endSession(pool, before);
    keepSecret(request, response, await beginSession(pool, caller));
    log.info({ route: 'console_sign_in', person: caller.person }, 'request');
    screen.redirect(response, pageOrFirst(request.query.next));
  }

  return express
    .Router()
    .get('/sign-in', async (request, response) => {
      const { code, next } = request.query;
      const secret = secretOf(request);
      if (secret && (await web.inTurn(() => callerOfSession(pool, secret))) && code === undefined)
        return screen.redirect(response, pageOrFirst(next));
      if (typeof code !== 'string' || request.method !== 'GET') return ask(request, response);
      const caller = await web.inTurn(() => redeemLink(pool, code));
      if (caller) return admit(request, response, caller);
      const spent =
        'That link has been used, or is too old. Start daybook serve again for another, or use a token';
      ask(request, response, new Problem(401, 'unauthenticated', spent));
    })
    .post('/sign-in', async (request, response) => {
      try {
        const { token = '' } = await readForm(request, response);
        await admit(request, response, await web.signIns.callerOf(token, request.socket.remoteAddress));
      } catch (error) {
        // Whatever the database did, this browser got no cookie, so it is known not to be signed in.
        ask(request, response, report(error, { route: 'console_sign_in' }));
      }
    });
}

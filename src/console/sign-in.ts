/** From a token, or the one-time link, to a session. */

import express, { type Request, type Response, type Router } from 'express';
import { log } from '../postgres/driver/log.js';
import type { Bearer } from '../http/access/tokens.js';
import { Problem } from '../http/problem.js';
import { report } from '../http/replier.js';
import type { Web } from '../http/web.js';
import { csrfTokenOf, keepSecret, readForm, readPosted, secretOf } from './browser.js';
import { pageOrFirst, SIGN_IN_PATH, withQuery } from './links.js';
import type { Form } from './page.js';
import type { Screen } from './screen.js';
import { beginSession, endSession, callerOfSession, newSecret, redeemLink } from './sessions.js';

export interface SignedIn {
  readonly caller: Bearer;
  readonly secret: string;
  /** A form that was sent with no session, and has come again with a token. */
  readonly kept?: Form;
}

/** No request gets past these without a session, which they leave in its response's `locals`. */
export function signInRoutes(web: Web, screen: Screen): Router {
  const { pool } = web.banks.host.database;

  /**
   * A browser with no session gets a cookie all the same, for the form to be tied to. With a `kept` form, the token
   * is sent to that form's own page along with it, so that nothing of it need be stored.
   */
  function ask(request: Request, response: Response, problem?: Problem, kept?: Form): void {
    const secret = secretOf(request) ?? newSecret();
    keepSecret(request, response, secret);
    const address = kept
      ? request.originalUrl
      : withQuery(SIGN_IN_PATH, { next: pageOrFirst(request.query.next) });
    screen.show(response, 'sign-in', { title: 'Sign in', csrf: csrfTokenOf(secret), address, kept }, problem);
  }

  /** The cookie is always new, so that one planted beforehand is worth nothing. */
  async function begin(request: Request, response: Response, caller: Bearer): Promise<SignedIn> {
    const before = secretOf(request);
    if (before) await endSession(pool, before);
    const secret = await beginSession(pool, caller);
    keepSecret(request, response, secret);
    log.info({ route: 'console_sign_in', person: caller.person }, 'request');
    return { caller, secret };
  }

  async function admit(request: Request, response: Response, caller: Bearer): Promise<void> {
    await begin(request, response, caller);
    screen.redirect(response, pageOrFirst(request.query.next));
  }

  /** For a request with no session. Undefined once it has been answered. */
  async function meet(request: Request, response: Response): Promise<SignedIn | void> {
    const isLeaving = request.path === '/sign-out';
    const posted =
      request.method === 'POST' && !isLeaving
        ? await readPosted(request, response).catch(() => undefined)
        : undefined;
    const { ':token': token, ...kept } = posted?.form ?? {};
    if (Object.keys(kept).every((name) => name === 'do' || name === 'copy'))
      return screen.redirect(
        response,
        withQuery(SIGN_IN_PATH, { next: isLeaving ? undefined : request.originalUrl }),
      );
    try {
      if (token === undefined || posted?.isStale)
        throw new Problem(
          401,
          'unauthenticated',
          'Your session has ended. Sign in to go back to what you typed',
        );
      const caller = await web.signIns.callerOf(token, request.socket.remoteAddress);
      return { ...(await begin(request, response, caller)), kept };
    } catch (error) {
      ask(request, response, report(error, { route: 'console_sign_in' }), kept);
    }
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
    })
    .use(async (request, response, next) => {
      const secret = secretOf(request);
      const caller = secret && (await web.inTurn(() => callerOfSession(pool, secret)));
      const signedIn = caller ? { caller, secret } : await meet(request, response);
      if (!signedIn) return;
      Object.assign(response.locals, signedIn);
      next();
    });
}

/** What a browser sends and keeps: its cookie, and forms that only the console's own pages can have made. */

import { timingSafeEqual } from 'node:crypto';
import { parse } from 'cookie';
import { z } from 'zod';
import { hashOf } from '../http/access/tokens.js';
import { BODY_BYTES } from '../http/body.js';
import { Problem } from '../http/problem.js';
import { parsed } from '../operations/input.js';
import { CONSOLE_PATH } from './links.js';
import type { Form } from './page.js';
import express, { type Request, type Response } from 'express';

const COOKIE = 'daybook_session';

export function secretOf(request: Request): string | undefined {
  return parse(request.headers.cookie ?? '')[COOKIE] || undefined;
}

/** The proxy's word is taken unchecked, since a false one only makes the sender's own cookie stricter. */
function isBehindTls({ headers }: Request): boolean {
  return [headers['x-forwarded-proto'], headers.origin].some((said) => /^https/i.test(String(said)));
}

export function keepSecret(request: Request, response: Response, secret: string): void {
  const secure = isBehindTls(request);
  response.cookie(COOKIE, secret, { httpOnly: true, sameSite: 'lax', secure, path: CONSOLE_PATH });
}

export function forgetSecret(response: Response): void {
  response.clearCookie(COOKIE, { path: CONSOLE_PATH });
}

/** Only a page that was served to the cookie's caller has it, and it does not give the cookie away. */
export function csrfTokenOf(secret: string): string {
  return hashOf(`csrf ${secret}`);
}

const decodeForm = express.urlencoded({ extended: false, limit: BODY_BYTES.ordinary, parameterLimit: 50 });

const Fields = z.record(z.string(), z.string('was given more than once').regex(/^[^\0]*$/, 'holds a NUL'));

/** Throws a 403 unless one of the console's pages sent it. Fields are trimmed, and empty ones left out. */
export async function readForm(request: Request, response: Response): Promise<Form> {
  const error = await new Promise<unknown>((resolve) => decodeForm(request, response, resolve));
  if (error) throw error;
  const { csrf = '', ...fields } = parsed(Fields, request.body ?? {});
  const secret = secretOf(request);
  // Another port or subdomain can set cookies here, and so could know a token that matches.
  const site = request.headers['sec-fetch-site'] ?? 'same-origin';
  if (!secret || !['same-origin', 'none'].includes(site) || !isSame(csrf, csrfTokenOf(secret))) {
    throw new Problem(403, 'stale_form', 'This form is from an earlier sign-in, or from another site');
  }
  return withoutBlanks(Object.fromEntries(Object.entries(fields).map(([name, text]) => [name, text.trim()])));
}

export function withoutBlanks<T>(fields: Readonly<Record<string, T>>): Record<string, T> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== ''));
}

function isSame(a: string, b: string): boolean {
  return timingSafeEqual(Buffer.from(hashOf(a)), Buffer.from(hashOf(b)));
}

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

const decodeForm = express.urlencoded({ extended: false, limit: BODY_BYTES.ordinary, parameterLimit: 2000 });

const Fields = z.record(z.string(), z.string('was given more than once').regex(/^[^\0]*$/, 'holds a NUL'));

export interface Posted {
  /** Its fields are trimmed, and empty ones left out. */
  readonly form: Form;
  /** It is from one of the console's pages, but under a cookie that has since gone. It may be shown, and never acted on. */
  readonly isStale: boolean;
}

function staleForm(): Problem {
  return new Problem(403, 'stale_form', 'This form is from an earlier sign-in, or from another site');
}

/** Throws a 403 unless one of the console's pages sent it. */
export async function readPosted(request: Request, response: Response): Promise<Posted> {
  const error = await new Promise<unknown>((resolve) => decodeForm(request, response, resolve));
  if (error) throw error;
  const { csrf = '', ...fields } = parsed(Fields, request.body ?? {});
  const secret = secretOf(request);
  const isStale = !secret || !isSame(csrf, csrfTokenOf(secret));
  // Another port or subdomain can set cookies here, and so could know a token that matches.
  const site = request.headers['sec-fetch-site'];
  if (site !== 'same-origin' && (isStale || (site ?? 'none') !== 'none')) throw staleForm();
  const trimmed = Object.entries(fields).map(([name, text]): [string, string] => [name, text.trim()]);
  return { form: withoutBlanks(Object.fromEntries(trimmed)), isStale };
}

/** The same, and throws a 403 for a stale one too. */
export async function readForm(request: Request, response: Response): Promise<Form> {
  const { form, isStale } = await readPosted(request, response);
  if (isStale) throw staleForm();
  return form;
}

export function withoutBlanks<T>(fields: Readonly<Record<string, T>>): Record<string, T> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== ''));
}

function isSame(a: string, b: string): boolean {
  return timingSafeEqual(Buffer.from(hashOf(a)), Buffer.from(hashOf(b)));
}

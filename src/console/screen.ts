/** Puts pages on the wire. Templates escape whatever they print, unless they ask not to with `<%~`. */

import { randomUUID } from 'node:crypto';
import { Eta } from 'eta';
import type { Response } from 'express';
import type { Bank } from '../postgres/bank/bank.js';
import { may, rolesWith, type Permission } from '../operations/roles.js';
import type { Bearer } from '../http/access/tokens.js';
import type { Problem } from '../http/problem.js';
import type { Replier } from '../http/replier.js';
import { sourceFolder } from './assets.js';
import { CONSOLE_PATH, Links, withQuery } from './links.js';
import type { Download, View } from './page.js';
import type { Sent } from './sent.js';
import { wordingFor } from './wording.js';

const eta = new Eta({
  views: sourceFolder('views'),
  cache: true,
  // A template names its values bare, and one that it was not given is an error.
  useWith: true,
  autoFilter: true,
  filterFunction: (value) => String((value as string | null | undefined) ?? ''),
});

const HTML = 'text/html; charset=utf-8';

export class Screen {
  readonly #replier: Replier;

  constructor(replier: Replier) {
    this.#replier = replier;
  }

  show(response: Response, name: string, view: View, problem?: Problem): void {
    const { bank, caller, sent } = view as { bank?: Bank; caller?: Bearer; sent?: Sent };
    const body = eta.render(name, {
      ...wordingFor(bank),
      root: CONSOLE_PATH,
      to: bank && new Links(bank.name),
      linksOf: (other: string) => new Links(other),
      withQuery,
      may: (permission: Permission) => caller !== undefined && may(caller.role, permission),
      rolesWith,
      sent,
      copy: sent?.copy ?? randomUUID(),
      problem,
      ...view,
    });
    if (problem?.extras.retryAfter) response.setHeader('Retry-After', problem.extras.retryAfter);
    const label = { name: `console_${name}`, mediaType: HTML };
    this.#replier.answer(response, label, { status: problem?.status ?? 200, body });
  }

  redirect(response: Response, path: string): void {
    const label = { name: 'console_redirect', mediaType: HTML };
    this.#replier.answer(response.location(path), label, { status: 303, body: '' });
  }

  async download(response: Response, name: string, { filename, chunks }: Download): Promise<void> {
    const label = { name: `console_${name}`, mediaType: response.attachment(filename).get('Content-Type') };
    if (Buffer.isBuffer(chunks)) this.#replier.answer(response, label, { status: 200, body: chunks });
    else await this.#replier.stream(response, label, chunks);
  }
}

/** A client of one bank, which remembers every command that it sent and all that it heard back. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { Verdict } from '../../src/postgres/audit/verify.js';
import type { Draw } from './draw.js';
import type { Act } from './model/terms.js';
import { PATIENCE_MS, within, type Rig } from './rig/rig.js';

export interface Answer<Body = Reply> {
  readonly status: number;
  readonly body: Body;
}

/** The fields that are read of any command's reply. */
export interface Reply {
  readonly cause_id?: number;
  readonly code?: string;
  readonly gate?: { readonly id: number };
  readonly data?: readonly (Reply & { readonly status: number })[];
}

export interface Command {
  readonly path: string;
  readonly body: object;
  readonly as?: 'checker';
  /** The one web process that it goes to. By default they take turns. */
  readonly web?: number;
  /** What it does to the books; for a batch, what each payment does. */
  readonly acts?: readonly Act[];
}

export interface Entry extends Command {
  readonly key: string;
  readonly sentAt: number;
  readonly answers: Answer[];
  /** An attempt ended in a 503 or in silence, and so may have taken effect. */
  isUnsure: boolean;
  acknowledgedAt?: number;
}

/** A command that has no answer by now is sent to the other web process as well. */
const SECOND_TRY_MS = 1000;
const LONGEST_REQUEST_MS = 40_000;
const RETRY_MS = 100;

/** A time that was ahead when a client chose it, and had passed by the time the bank came to it. */
export const OVERTAKEN = /expires_at: must be after|first: is before/;

/** Enough to outlast any fault. */
export const MANY_TRIES = 1000;

export function acknowledgementOf({ answers }: Entry): Answer | undefined {
  return answers.find(({ status }) => status < 300);
}

/** A refusal to move money that its key remembers, so that no other attempt can have taken effect. */
export function finalRefusalOf({ path, answers }: Entry): Answer | undefined {
  if (!/^\/(payments|adjustments|holds)$|\/(reversal|close|capture)$/.test(path)) return undefined;
  return answers.find(
    ({ status, body }) => status === 422 && body.code !== 'account_blocked' && body.code !== 'rules_failed',
  );
}

export class Journal {
  readonly bank: string;
  readonly entries = new Map<string, Entry>();
  /** Promises that the bank broke. Each begins with the name of its check. */
  readonly problems: string[] = [];
  answered = 0;
  readonly #rig: Rig;
  readonly #attempts = new Set<Promise<unknown>>();
  #turn = 0;

  constructor(rig: Rig, bank: string) {
    this.#rig = rig;
    this.bank = bank;
  }

  /** Tries until it is answered or `tries` are spent. Sometimes it races itself, or repeats what was answered. */
  async send(key: string, command: Command, draw: Draw, tries = draw.oneOf([1, 8, 8, 8])): Promise<Entry> {
    const entry: Entry = { ...command, key, sentAt: performance.now(), answers: [], isUnsure: false };
    const [races, repeats] = [draw.percent(10), draw.percent(10)];
    this.entries.set(key, entry);
    if (races) void this.#attempt(entry);
    for (let left = tries; left > 0 && entry.answers.length === 0; left -= 1) {
      const attempt = this.#attempt(entry);
      await (entry.web === undefined ? Promise.race([attempt, sleep(SECOND_TRY_MS)]) : attempt);
      if (entry.answers.length === 0) await sleep(RETRY_MS);
    }
    if (entry.answers.length > 0) this.answered += 1;
    if (repeats) void this.#attempt(entry);
    return entry;
  }

  /** Has the bank verify itself, and notes what fails. False if no web process answered. */
  async verify(): Promise<boolean> {
    const verdict = await this.read<Verdict>('/verification');
    for (const { ok, name, examples } of verdict?.checks ?? [])
      if (!ok) this.problems.push(`verify: ${name}: ${examples[0]}`);
    return verdict !== undefined;
  }

  /** Waits until nothing that was sent can still take effect. */
  async drain(): Promise<void> {
    await Promise.all(this.#attempts);
  }

  /** Undefined if no web process gave it. A path is under the bank's, unless it starts with `/v1/`. */
  async read<Body>(path: string, patience = LONGEST_REQUEST_MS): Promise<Body | undefined> {
    const answer = await this.#request<Body>(path, 'maker', { signal: AbortSignal.timeout(patience) });
    return answer?.status === 200 ? answer.body : undefined;
  }

  async insist<Body>(path: string): Promise<Body> {
    let body: Body | undefined;
    await within(PATIENCE_MS, async () => (body = await this.read<Body>(path)) !== undefined);
    if (body === undefined) throw new Error(`${this.bank} gave no ${path}`);
    return body;
  }

  #attempt(entry: Entry): Promise<unknown> {
    const { path, body, key, web, as = 'maker' } = entry;
    const init = {
      method: 'POST',
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(LONGEST_REQUEST_MS),
    };
    const attempt = this.#request<Reply>(path, as, init, { 'idempotency-key': key }, web).then((answer) => {
      this.#attempts.delete(attempt);
      if (answer) entry.answers.push(answer);
      else entry.isUnsure = true;
      if (acknowledgementOf(entry)) entry.acknowledgedAt ??= performance.now();
    });
    this.#attempts.add(attempt);
    return attempt;
  }

  async #request<Body>(
    path: string,
    as: keyof Rig['tokens'],
    init: RequestInit,
    more = {},
    web = this.#turn++,
  ): Promise<Answer<Body> | undefined> {
    const urls = this.#rig.members.flatMap(({ url }) => url ?? []);
    const url = urls[web % urls.length];
    if (!url) return undefined;
    const headers = { authorization: `Bearer ${this.#rig.tokens[as]}`, ...more };
    const heard = await fetch(url + (path.startsWith('/v1/') ? path : `/v1/banks/${this.bank}${path}`), {
      ...init,
      headers,
    })
      .then(async (response) => ({ response, text: await response.text() }))
      .catch(() => undefined);
    if (!heard) return undefined;
    const { status } = heard.response;
    const isMalformed = status === 400 && !OVERTAKEN.test(heard.text);
    if (heard.text.includes('"cursor_lost"')) this.problems.push(`feed: ${path} got ${heard.text}`);
    if (isMalformed || (status >= 500 && status !== 503))
      this.problems.push(`replies: ${path} got ${heard.text}`);
    if (status >= 500) return undefined;
    const isJson = heard.response.headers.get('content-type')?.includes('json');
    return { status, body: (isJson ? JSON.parse(heard.text) : heard.text) as Body };
  }
}

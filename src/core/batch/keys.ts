/** Idempotency keys: the same key and input get the first reply again, or the same refusal to move money. */

import { hash } from 'node:crypto';
import { z } from 'zod';
import { reasonOf, Refusal } from '../../values/errors.js';
import type { Json, Values } from '../../values/json.js';
import type { FirstReply } from '../store.js';

/** A command's reply, as users read it. */
export type Reply = Values;

/** A request, as its key knows it. */
export interface Asked {
  readonly kind: string;
  /** As it was given. */
  readonly input: Json;
  /** The input in one spelling, where a key should match any other. */
  meaning?(): Json;
  /** Whether this is the reply to this input. For a payment and a hold, whose reply is rebuilt and not stored. */
  isAnsweredBy?(reply: Reply): boolean;
}

/** What stands in place of the reply to a request that was refused. */
const Refused = z.object({
  refused: z.object({ kind: z.string(), code: z.string(), detail: z.string(), leg: z.int().optional() }),
});

/** A refusal that was decided when its key was first sent. */
export class ReplayedRefusal extends Refusal {
  /** Of the command that was refused. */
  readonly kind: string;

  constructor({ refused: { kind, code, detail, leg } }: z.infer<typeof Refused>) {
    super(code, detail, leg);
    this.kind = kind;
  }
}

export function refusalIn(reply: Reply | undefined): ReplayedRefusal | undefined {
  return reply && 'refused' in reply ? new ReplayedRefusal(Refused.parse(reply)) : undefined;
}

/** A string of RFC 8941, which is how the IETF's draft for `Idempotency-Key` writes a key. */
const QUOTED = /^"((?:[^"\\]|\\["\\])*)"$/;

/** A key as it is stored, whether or not it was sent in quotes. */
export function bareKey(key: string): string {
  const inner = key.startsWith('"') ? QUOTED.exec(key)?.[1] : undefined;
  return inner === undefined ? key : inner.replaceAll(/\\(.)/g, '$1');
}

/** The source of a root that is asked for with this key. */
export function sourceOfKey(key: string): string {
  return `key:${bareKey(key)}`;
}

/** The keys that one transaction meets. A request with no key is never recalled or remembered. */
export class Keys {
  readonly #stored: (key: string) => readonly FirstReply[];
  readonly #toStore: Required<FirstReply>[];
  readonly #added = new Map<string, FirstReply>();

  /** What has to be stored is added to `toStore`. */
  constructor(stored: (key: string) => readonly FirstReply[], toStore: Required<FirstReply>[]) {
    this.#stored = stored;
    this.#toStore = toStore;
  }

  /** The first reply to this key, if there was one. Throws it if it was a refusal. */
  recall(key: string | undefined, asked: Asked): Reply | undefined {
    if (key === undefined) return undefined;
    const added = this.#added.get(bareKey(key));
    const known = added ? [added] : this.#stored(key);
    if (known.length === 0) return undefined;
    const first = known.find((each) => answers(each, asked));
    if (!first)
      throw new Refusal('idempotency_key_reused', 'This key was first used for a different request');
    const refusal = refusalIn(first.reply);
    if (refusal) throw refusal;
    return first.reply;
  }

  remember(sent: string | undefined, asked: Asked, reply: Reply): void {
    if (sent === undefined) return;
    const key = bareKey(sent);
    if (asked.isAnsweredBy?.(reply)) this.#added.set(key, { key, reply });
    else this.#store({ key, fingerprint: fingerprintOf(asked), reply });
  }

  rememberRefusal(sent: string | undefined, asked: Asked, refusal: Refusal): void {
    if (sent === undefined) return;
    const { code, leg } = refusal;
    const refused = { kind: asked.kind, code, detail: reasonOf(refusal), ...(leg !== undefined && { leg }) };
    this.#store({ key: bareKey(sent), fingerprint: fingerprintOf(byMeaning(asked)), reply: { refused } });
  }

  #store(first: Required<FirstReply>): void {
    this.#added.set(first.key, first);
    this.#toStore.push(first);
  }
}

function answers({ fingerprint, reply }: FirstReply, asked: Asked): boolean {
  if (!fingerprint) return asked.isAnsweredBy?.(reply) ?? false;
  return fingerprint === fingerprintOf('refused' in reply ? byMeaning(asked) : asked);
}

function byMeaning(asked: Asked): Asked {
  return { kind: asked.kind, input: asked.meaning?.() ?? asked.input };
}

function fingerprintOf({ kind, input }: Asked): string {
  return hash('sha256', `${kind} ${spelling(input)}`, 'base64url');
}

/** The order of an object's keys makes no difference. */
function spelling(json: Json | undefined): string {
  if (typeof json !== 'object' || json === null) return JSON.stringify(json);
  if (Array.isArray(json)) return `[${json.map(spelling).join(',')}]`;
  let members = '';
  for (const key of Object.keys(json).sort()) {
    const value = (json as Values)[key];
    if (value !== undefined) members += `${JSON.stringify(key)}:${spelling(value)},`;
  }
  return `{${members}}`;
}

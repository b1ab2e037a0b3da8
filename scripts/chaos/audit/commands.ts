/** Every acknowledged command took effect exactly once, an unanswered one at most once, and a refused one never. */

import { isDeepStrictEqual } from 'node:util';
import { acknowledgementOf, finalRefusalOf, type Entry, type Journal } from '../journal.js';
import { countOf, type BankRecord } from './record.js';

/** Neither raises a root in the bank that it is sent to. */
const ROOTLESS = ['/clock/advance', '/forks'];

export function* auditCommands({ entries }: Journal, { roots, gates }: BankRecord): Generator<string> {
  const sources = [
    ...roots.map(({ source }) => source).filter((source) => !source.startsWith('gate:')),
    ...gates.flatMap(({ note }) => (note === null ? [] : `key:${note}`)),
  ];
  const counts = countOf(sources, String);
  const ids = new Map(roots.map(({ source, id }) => [source, id]));
  for (const entry of entries.values()) {
    yield* auditReplies(entry);
    for (const { source, status, id } of claimsOf(entry)) {
      const count = counts.get(source) ?? 0;
      counts.delete(source);
      const [least, most] = status === undefined ? [0, 1] : status < 300 ? [1, 1] : [0, 0];
      if (count < least || count > most)
        yield `exactly once: ${source} (${entry.path}) got ${status ?? 'no answer'}, and took effect ${count} times`;
      else if (id !== undefined && ids.has(source) && id !== ids.get(source))
        yield `exactly once: ${source} was given the id ${id}, and is stored as ${ids.get(source)}`;
    }
  }
  for (const source of counts.keys()) yield `exactly once: nobody sent "${source}"`;
}

interface Claim {
  readonly source: string;
  /** Undefined where the client cannot know. */
  readonly status: number | undefined;
  readonly id: number | undefined;
}

function claimsOf(entry: Entry): Claim[] {
  const { key, path, acts = [], answers, isUnsure } = entry;
  const { status, body } = acknowledgementOf(entry) ?? (isUnsure ? finalRefusalOf(entry) : answers[0]) ?? {};
  if (ROOTLESS.includes(path)) return [];
  if (path !== '/payments/batch') return [{ source: `key:${key}`, status, id: body?.cause_id }];
  return acts.map((_, n) => ({
    source: `item:${key}/${n}`,
    status: body?.data?.[n]?.status ?? status,
    id: body?.data?.[n]?.cause_id,
  }));
}

function* auditReplies(entry: Entry): Generator<string> {
  const { key, answers } = entry;
  const refusal = finalRefusalOf(entry);
  if (refusal && acknowledgementOf(entry))
    yield `replies: ${key} was refused as ${refusal.body.code}, and also accepted`;
  const [first, ...repeats] = answers.filter(({ status }) => status < 300);
  for (const repeat of repeats) {
    if (!isDeepStrictEqual(repeat, first))
      yield `replies: ${key} got ${JSON.stringify(first)} and ${JSON.stringify(repeat)}`;
  }
}

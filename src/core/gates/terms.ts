/** What a gate is opened with, and how it ends. */

import { z } from 'zod';
import type { Answer } from '../../rules/workflow.js';
import type { Instant } from '../../values/calendar/day.js';
import { anyJson } from '../../values/fields.js';
import type { Json, Values } from '../../values/json.js';
import { isStorable, shortText, UNSTORABLE } from '../../values/names.js';
import { isSamePerson } from '../../values/people.js';
import { answerOf } from '../runner/instance.js';

export const GATE_KINDS = ['proposal', 'draft', 'question', 'round', 'action'] as const;

export const GATE_INTENTS = ['approve', 'reject', 'answer', 'dismiss'] as const;

export const GATE_STATUSES = ['open', 'resolved', 'superseded', 'withdrawn'] as const;
export const GATE_OUTCOMES = ['succeeded', 'failed', 'in_doubt'] as const;

export const MESSAGE_STATES = [
  'held',
  'queued',
  'sending',
  'delivered',
  'failed',
  'in_doubt',
  'discarded',
] as const;

const MAX_ANSWER_LENGTH = 10_000;

export const ResolutionInput = z.strictObject({
  intent: z.enum(GATE_INTENTS),
  answer: anyJson
    .refine(
      (answer) => JSON.stringify(answer).length <= MAX_ANSWER_LENGTH,
      `is over ${MAX_ANSWER_LENGTH} characters`,
    )
    .refine(isStorable, UNSTORABLE)
    .optional()
    .describe("A figure or a map, for a question's workflow"),
  note: shortText.optional().describe('Why, for the record'),
});

export type GateKind = (typeof GATE_KINDS)[number];

export type GateIntent = (typeof GATE_INTENTS)[number];

/** The role that a gate waits on unless it says otherwise, and the one that may stand in for any. */
export const CHECKER = 'checker';

export const ADMIN = 'admin';

export interface NewGate {
  readonly id: number;
  readonly kind: GateKind;
  readonly at: Instant;
  /** One line for a list. */
  readonly title: string;
  readonly payload: Values;
  readonly cause?: number;
  readonly event?: number;
  readonly deadlineEvent?: number | undefined;
  readonly account?: string;
  readonly step?: string;
  readonly subject?: string | null | undefined;
  /** The one person who may never resolve it. */
  readonly maker?: string | null | undefined;
  /** With neither, it waits on any checker. */
  readonly person?: string | null | undefined;
  readonly role?: string | null | undefined;
  /** With no role to escalate to, the deadline rejects. */
  readonly deadline?:
    | { readonly at: Instant; readonly escalateTo?: string | null | undefined }
    | null
    | undefined;
}

export interface Resolution {
  readonly intent: GateIntent;
  readonly by: string;
  /** Null for a deadline. */
  readonly role: string | null;
  readonly answer?: Json | undefined;
  readonly note?: string | undefined;
}

/** How a gate closes with no resolution. */
export interface Closing {
  readonly status: 'superseded' | 'withdrawn';
  readonly at: Instant;
}

export interface Content {
  /** A name, which only the environment can turn into an address. */
  readonly endpoint: string;
  readonly type: string;
  readonly data: Json;
  /** An action, or a draft sent at once: never sent twice to an endpoint that cannot deduplicate. */
  readonly once?: boolean | undefined;
}

export interface NewMessage extends Content {
  readonly cause: number;
  readonly at: Instant;
  readonly account: string;
  readonly step: string;
  /** The gate that holds it. */
  readonly gate?: number;
}

/** A resolution as a workflow hears it. */
export function answerTo({
  intent,
  role,
  by,
  answer = null,
}: Omit<Resolution, 'intent' | 'note'> & { readonly intent: GateIntent | null }): Answer {
  if (intent === 'answer') return answerOf(answer, by);
  return {
    outcome: role === null ? 'expired' : intent === 'approve' ? 'approved' : 'rejected',
    by,
    value: answer,
  };
}

/** Nobody may resolve a gate that they made. A deadline has no role, and is nobody. */
export function isByItsMaker(maker: string | null, { role, by }: Resolution): boolean {
  return role !== null && isSamePerson(maker, by);
}

/** Unless it waits on a person, a gate waits on a role. */
export function awaitedRole({ person, role }: Pick<NewGate, 'person' | 'role'>): string | null {
  return role ?? (person ? null : CHECKER);
}

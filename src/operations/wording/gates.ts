/** What a request asks for, and what became of it. */

import type { GateView } from '../../postgres/gates/views.js';
import { isValues, type Json, type Values } from '../../values/json.js';
import { money, type Words } from './figures.js';

/** The places where a stored title has an amount. Anywhere else, digits may be somebody's name. */
const AMOUNT_IN_TITLE =
  /(?<=^(?:Pay|Force|Hold|Capture) |(?:, paying|, setting|, of which|legs:|payment:|force:|instalment \d+:|;) |^Adjust .+ by |^Raise a hold on .+ to )-?\d+(?:\.\d+)?(?= (?:from|of|to|against|aside|is) |$)/g;

const AMOUNT_WITH_CURRENCY = /(?<= )\d{4,}(?:\.\d+)?(?= [A-Z]{3}\b)/g;

/** A setting's title, which ends with the first of its value's JSON and perhaps its instant. */
const CHANGE_TITLE = /^((?:Set|Publish) .*?(\w+)): (.*?)( from \S+Z)?$/s;

/** A gate's title is stored as programs would have it. This is the same in the bank's zone and currency. */
export function titleOf(
  { title, payload }: Pick<GateView, 'title'> & Partial<GateView>,
  said: Words,
): string {
  const [, what, key = '', value = '', from = ''] = CHANGE_TITLE.exec(title) ?? [];
  // An instant that the approval has missed no longer applies.
  const isMissed = (payload?.changes as Values[] | undefined)?.every(({ at }) => at === undefined);
  if (what !== undefined)
    return `${what} to ${said.valued(key, parsedOr(value))}${isMissed ? '' : said.plainly(from)}`;
  return said.plainly(title.replaceAll(AMOUNT_WITH_CURRENCY, money).replaceAll(AMOUNT_IN_TITLE, said.sum));
}

/** A long value was cut short, and is then no JSON. */
function parsedOr(text: string): unknown {
  try {
    return /^[[{]|^null$/.test(text) ? JSON.parse(text) : text;
  } catch {
    return `${text}…`;
  }
}

export const DECIDED = { approve: 'approved', reject: 'rejected', answer: 'answered', dismiss: 'dismissed' };

/** By a proposal's command. Any other is `carried out`. */
const DONE = new Map(
  Object.entries({
    payment: 'paid',
    capture: 'paid',
    reversal: 'reversed',
    instalment_reversal: 'reversed',
    adjustment: 'posted',
    hold: 'held',
    opening: 'opened',
    closing: 'closed',
    link: 'linked',
    setting: 'set',
    publication: 'published',
    withdrawal: 'withdrawn',
    instance: 'started',
    erasure: 'erased',
  }),
);

/** By the last message that an approved question's workflow has sent, where that says more than the approval. */
const SEQUELS = new Map<string, GateStanding>([
  ['lending.approved', { tone: 'plain', words: 'but the loan has not been drawn' }],
  ['lending.drawn', { tone: 'good', words: 'and the loan was drawn' }],
  ['lending.not_drawn', { tone: 'bad', words: 'but the loan could not be drawn' }],
  ['kyc.approved', { tone: 'good', words: 'and the account was opened' }],
]);

export interface GateStanding {
  readonly tone: 'good' | 'busy' | 'warn' | 'bad' | 'plain';
  readonly words: string;
}

/** As much of a gate as says what became of it. */
export type Decided = Pick<GateView, 'kind' | 'status' | 'waits_on' | 'intent' | 'resolved_by' | 'outcome'> &
  Partial<Pick<GateView, 'payload' | 'result' | 'given_up_by' | 'cancelled_by' | 'sequel'>>;

/** Such as `approved by ann`. */
export function decisionOf({ status, waits_on, intent, resolved_by, cancelled_by }: Decided): string {
  if (status === 'open') return `waits on ${waits_on.person ?? waits_on.role}`;
  if (intent !== null) return `${DECIDED[intent]} by ${resolved_by}`;
  return cancelled_by ? `cancelled by ${cancelled_by}` : status;
}

/** What was decided, and what then happened to the money or the request: `approved by ann, but not paid`. */
export function standing(gate: Decided): GateStanding {
  const sequel = sequelOf(gate);
  const ending = gate.given_up_by ? `given up by ${gate.given_up_by}` : '';
  return { tone: sequel.tone, words: [decisionOf(gate), sequel.words, ending].filter(Boolean).join(', ') };
}

export function standingOf(gate: Decided): string {
  return standing(gate).words;
}

/** What it is for this gate to be carried out. */
export function doneOf({ kind, payload }: Decided): string {
  if (kind === 'proposal') return DONE.get(String(payload?.command)) ?? 'carried out';
  return kind === 'question' ? 'carried out' : 'released for sending';
}

function sequelOf(gate: Decided): GateStanding {
  const { kind, status, intent, outcome, result, sequel } = gate;
  if (status === 'open') return { tone: 'warn', words: '' };
  if (outcome === 'in_doubt') return { tone: 'warn', words: 'but the outside call is in doubt' };
  if (intent !== 'approve')
    return outcome === 'failed'
      ? { tone: 'bad', words: 'but that has not taken effect' }
      : { tone: 'plain', words: '' };
  const done = doneOf(gate);
  if (outcome === null) return { tone: 'busy', words: `and not yet ${done}` };
  if (outcome === 'failed')
    return {
      tone: 'bad',
      words: `but not ${kind === 'proposal' || kind === 'question' ? done : 'delivered'}`,
    };
  if (
    sequel?.type === 'kyc.approved' &&
    isValues(sequel.data as Json) &&
    'customer' in (sequel.data as Values)
  )
    return { tone: 'good', words: 'and the customer has passed KYC' };
  if (kind === 'question') return SEQUELS.get(sequel?.type ?? '') ?? { tone: 'good', words: '' };
  const isDeferred = isValues(result as Json) && (result as Values).deferred === true;
  return { tone: 'good', words: isDeferred ? 'and notice was given' : `and ${done}` };
}

/** A failure's words, without the code that programs read. */
export function reasonIn(error: string, said: Words): string {
  return said.plainly(error.replace(/^[a-z]+(?:_[a-z]+)*: /, ''));
}

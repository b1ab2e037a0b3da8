/** What an event is, in a line. */

import { BEHAVIOUR_STEP } from '../../core/runner/behaviour.js';
import { ORDER_RETRY, ORDER_RUN } from '../../core/runner/effects.js';
import type { Headline } from '../../postgres/history/headlines.js';
import type { PaymentView } from '../../postgres/ledger/payment-views.js';
import type { PostingView } from '../../postgres/ledger/posting-views.js';
import { counted } from '../../values/wording.js';
import { capital, percent, words, type Words } from './figures.js';
import { DECIDED, titleOf } from './gates.js';

/** A step as it is stored, except that one of a variant's behaviour loses its numbers, which mean nothing to a reader. */
export function plainStep(step: string): string {
  return step.startsWith(BEHAVIOUR_STEP) ? 'assumed behaviour' : step;
}

/** `apply` is the step that posts interest. */
export function stepName(step: string): string {
  return step === 'apply' ? 'interest' : words(plainStep(step)).replaceAll('.', ' ');
}

/** A statement's line, such as `Payment to b`. */
export function postingName({ step, amount, counterparty }: PostingView): string {
  const other = counterparty === null ? '' : ` ${amount.startsWith('-') ? 'to' : 'from'} ${counterparty}`;
  // The far side of a transfer has its sender's id at the end of its step.
  const own = step.endsWith(`.${counterparty}`) ? step.slice(0, -`.${counterparty}`.length) : step;
  return capital(stepName(own)) + other;
}

/** Undefined if none of it has been taken back. */
export function reversalOf({ reversed, reversed_by }: PaymentView): string | undefined {
  return reversed_by ? 'reversed' : reversed && 'partly reversed';
}

/** A root is `waiting` until its last step has run, though what these asked for is done. */
const UNDER_WAY = new Map([
  ['opening', 'opened'],
  ['hold', 'held'],
  ['standing_order', 'active'],
]);

/** What became of its money or its request. An event's own status says only whether it has run. */
export function outcomeOf({ kind, status, money, gate }: Headline): string {
  if (money) return money;
  if (status === 'waiting' && !gate) return UNDER_WAY.get(kind) ?? status;
  if (!gate || gate.status === 'open' || status === 'pending') return status;
  if (gate.outcome === 'failed' || gate.outcome === 'in_doubt') return gate.outcome;
  return gate.intent ? DECIDED[gate.intent] : gate.cancelled_by ? 'cancelled' : gate.status;
}

export function headlineOf(event: Headline, said: Words): string {
  const { kind, step, account, payment, publication, setting, gate } = event;
  if (kind === 'day') return 'Start of day';
  if (kind === 'customer') return 'A new customer';
  if (kind === 'erasure') return 'Erasure of a customer';
  if (kind === 'holders') return `New holders of ${account}`;
  if (kind === 'lag') return 'End of a lag';
  if (publication) return `${publication.series} published at ${percent(publication.rate)}`;
  if (payment?.from === null && payment.to === null)
    return `${capital(kind)} of ${said.sum(payment.amount)} in legs`;
  if (payment)
    return `${capital(kind)} of ${said.sum(payment.amount)} from ${payment.from ?? 'outside'} to ${payment.to ?? 'outside'}`;
  if (setting && setting.count > 1) return counted(setting.count, 'setting');
  if (setting?.key === 'holidays' && !setting.subject) return 'Holidays added';
  if (setting)
    return `${setting.subject || 'treasury'}: ${words(setting.key)} set to ${said.valued(setting.key, setting.value)}`;
  if (gate && ['proposal', 'decision'].includes(kind))
    return `${capital(kind)}: ${titleOf({ title: gate.title }, said)}`;
  const [name, number] = step?.split('.') ?? [];
  if (name === 'retry') return `A try for the arrears of ${account}`;
  if (name === ORDER_RUN) return `Payment ${number} of a standing order on ${account}`;
  if (name === ORDER_RETRY) return `Another try for payment ${number} of a standing order on ${account}`;
  if (name === 'missed') return `Arrears recorded on ${account}, for instalment ${number}`;
  if (name === 'grace') return `End of grace for instalment ${number} of ${account}`;
  return `${capital(step ? stepName(step) : words(kind))}${account ? ` of ${account}` : ''}`;
}

/** What has happened to one account since a kept position, as a value date needs it. */

import type { Movement } from '../../../rules/product.js';
import { formatDay, type Day, type Instant } from '../../../values/calendar/day.js';
import { Refusal } from '../../../values/errors.js';
import { abs } from '../../../values/money/decimal.js';
import type { Batch } from '../batch.js';
import type { BatchChanges } from '../changes.js';
import type { History, PastPosting } from '../../history.js';
import type { Account } from '../../runner/account.js';
import { isMoney, LEDGER } from '../../runner/effects.js';
import { stepName } from '../../runner/instance.js';
import { withItsInstalment } from './instalments.js';

/** Money that someone other than the account's rules moved. */
export interface PastMovement extends Movement {
  readonly at: Instant;
  readonly cause: number;
  readonly step: string;
  readonly isDeferred?: boolean;
  /** It was booked on a later day, and counts from the start of this one. */
  readonly isDated?: boolean;
  /** For a reversal, its payment. */
  readonly reverses?: number | null | undefined;
}

/** All that a run of the account needs. */
export interface Past extends Pick<History, 'start' | 'parked' | 'acts' | 'approvedAt'> {
  readonly movements: readonly PastMovement[];
  /** What the account's own rules collected or paid out. */
  readonly ownMoney: readonly PastPosting[];
  /** The steps of their other postings, interest apart. */
  readonly charged: ReadonlySet<string>;
}

/** Ends the step that takes back a charge, or makes it again, after a value date on the account that pays. */
export const AVOIDED = '.avoided';

/** Whether it is the balance that an account opened with. */
export function isOpening({ step }: PastPosting): boolean {
  return step === 'open' || step === 'advance';
}

/** What a batch has posted and deferred. */
export function postingsIn(changes: BatchChanges): (PastPosting & { readonly account: Account })[] {
  const payments = new Map(changes.payments.map((payment) => [payment.cause, payment]));
  const ownEvents = new Map<number, string | undefined>([
    ...changes.ended.map(({ id, account, workflow }) => [id, workflow ? undefined : account] as const),
    ...changes.acts.map(({ cause, account }) => [cause, account] as const),
    ...changes.opened.flatMap(({ cause, account }) =>
      payments.has(cause) ? [] : [[cause, account.name] as const],
    ),
  ]);
  const ofPayment = (cause: number): Pick<PastPosting, 'type' | 'reference' | 'reverses'> => {
    const { details, reference = null, reverses = null } = payments.get(cause) ?? {};
    return { type: details?.type ?? null, reference, reverses };
  };
  const posted = changes.effects.postings
    .filter(({ interest }) => interest === null)
    .map(({ account, context: { cause, event, at, now }, step, amount, valueDate, ...posting }) => {
      const isByRules = ownEvents.get(event) === account.name;
      const other = {
        ledgerAccount: posting.ledgerAccount,
        counterparty: posting.counterparty?.name ?? null,
      };
      const what = { account, cause, event, step, amount, valueDate, isByRules, isDeferred: false };
      return { at: isByRules ? at : now, ...what, ...other, ...ofPayment(cause) };
    });
  const deferred = changes.payments.flatMap(
    ({ cause, payer: account, payee, amount, details, deferred: isSo }) => {
      const context = isSo && changes.effects.parked.find((each) => each.context.cause === cause)?.context;
      if (!context || !account) return [];
      const ledgerAccount = details?.to_ledger ?? LEDGER.cash;
      const what = {
        account,
        cause,
        event: cause,
        step: 'payment',
        amount: -amount,
        valueDate: context.today,
      };
      const other = { ledgerAccount, counterparty: payee?.name ?? null };
      return { at: context.now, ...what, ...other, isByRules: false, isDeferred: true, ...ofPayment(cause) };
    },
  );
  return [...posted, ...deferred];
}

/** Reaches back to a position that shows every earlier value date, since interest need not be linear in them. */
export function readPast(batch: Batch, account: Account, valueDate: Day): Past {
  const { store, changes } = batch;
  const corrected = [
    ...store.read('corrected', account.name),
    ...changes.corrections.filter((each) => each.account === account),
  ].sort((a, b) => b.valueDate - a.valueDate);
  const dayToShow = (from: Day): Day =>
    corrected.reduce(
      (day, each) => (each.valueDate < day && day <= each.bookedOn ? each.valueDate : day),
      from,
    );

  for (let day = dayToShow(valueDate); ;) {
    const history = store.read('history', `${day} ${account.name}`);
    if (!history) {
      const missing = `This bank has no record of how ${account.name} stood on ${formatDay(day)}`;
      const why = day === valueDate ? '' : ', the value date of an earlier correction that this one overlaps';
      throw new Refusal('too_far_back', missing + why);
    }
    const first = 'day' in history.start ? history.start.day + 1 : undefined;
    if (first === undefined || dayToShow(first) === first) return pastOf(batch, account, history);
    day = dayToShow(first);
  }
}

/** By step, the kinds of movement that are asked for by name. Whatever else their event posts is the rules' answer. */
const KINDS = new Map<string, Movement['kind']>([
  ['payment', 'payment'],
  ['standing_order', 'payment'],
  ['reversal', 'reversal'],
  ['adjustment', 'adjustment'],
  ['unpaid_fee', 'adjustment'],
]);

function kindOf({ step, counterparty }: PastPosting): Movement['kind'] | undefined {
  if (step.endsWith(AVOIDED) && counterparty === null) return 'adjustment';
  // A transfer's step at the other account ends in the name of the account that asked for it.
  const isMirrored = counterparty !== null && step.endsWith(`.${counterparty}`) && !/^\w+\.\d+$/.test(step);
  return isMirrored ? undefined : KINDS.get(stepName(step));
}

function pastOf(batch: Batch, account: Account, history: History): Past {
  const { start, parked, postings: stored } = history;
  const { calendar } = batch.bank;
  // A long batch may have stored some of its postings already.
  const fresh = postingsIn(batch.changes).filter((each) => each.account === account);
  const isFresh = new Set(fresh.map(({ cause, step }) => `${cause} ${step}`));
  const postings = [
    ...(fresh.length === 0 ? stored : stored.filter(({ cause, step }) => !isFresh.has(`${cause} ${step}`))),
    ...fresh,
  ];
  const [movements, ownMoney]: [PastMovement[], PastPosting[]] = [[], []];
  const charged = new Set<string>();
  const named = new Set(postings.filter(kindOf).map(({ event }) => event));
  // A workflow may open an account long after its own root.
  const opening = 'at' in start && postings[0] && isOpening(postings[0]) ? postings[0] : undefined;
  let previous: number | undefined;
  for (const posting of postings) {
    const { cause, event, step, amount, counterparty, valueDate, isDeferred, reverses } = posting;
    const [kind, isFirst] = [kindOf(posting), event !== previous];
    previous = event;
    const isByRules = posting.isByRules || event === opening?.event;
    if (!kind && (isByRules || named.has(event) || !(isFirst || isMoney(posting)))) {
      if (isMoney(posting)) ownMoney.push(posting);
      else charged.add(step);
      continue;
    }
    const isDated = kind !== undefined && posting.at >= calendar.startOf(valueDate + 1);
    movements.push({
      at: isDated ? calendar.startOf(valueDate) : posting.at,
      cause,
      step,
      amount,
      counterparty,
      kind: kind ?? (amount > 0n && !isMoney(posting) ? 'adjustment' : 'transfer'),
      madeOn: valueDate,
      ledgerAccount: isMoney(posting) ? undefined : posting.ledgerAccount,
      type: posting.type ?? undefined,
      reference: posting.reference ?? undefined,
      isDeferred,
      isDated,
      reverses,
    });
  }
  const acts = [...history.acts, ...batch.changes.acts.filter((each) => each.account === account.name)];
  return {
    start: opening ? { ...start, at: opening.at } : start,
    parked,
    ownMoney,
    charged,
    approvedAt: batch.changes.approved.has(account.name) ? batch.now : history.approvedAt,
    acts: [...new Map(acts.map((act) => [act.cause, act])).values()],
    movements: withTheirPayments(batch, movements).map((each) =>
      withItsInstalment(each, (step) => batch.store.read('posting', `${step} ${account.name}`)),
    ),
  };
}

/** Tells each reversal of the payment that it took back. */
function withTheirPayments({ store, bank }: Batch, movements: readonly PastMovement[]): PastMovement[] {
  return movements.map((movement, index) => {
    const { kind, reverses, amount, step } = movement;
    const original = kind === 'reversal' && reverses ? store.read('payment', reverses) : null;
    if (!original) return movement;
    const side = amount < 0n ? 'payee' : 'payer';
    const whole = (amount < 0n ? original.notedByPayee : original.notedByPayer) ?? undefined;
    const noted = original.notedOnLegs?.[`${paidStep(step)} ${side}`] ?? whole;
    const since = movements.slice(index).filter((each) => each.reverses === reverses);
    const before = since.reduce((sum, each) => sum - abs(each.amount), original.reversed);
    const isPart = !original.details?.legs && abs(amount) < original.amount;
    return {
      ...movement,
      madeOn: Math.min(movement.madeOn, bank.calendar.dayOf(original.at)),
      noted,
      part: isPart ? { of: original.amount, before } : undefined,
    };
  });
}

/** The step of the posting that a reversal's posting takes back. */
export function paidStep(step: string): string {
  return step.replace('reversal', 'payment');
}

/** What a request to pay may say, and who may say it. */

import { z } from 'zod';
import type { Day } from '../../values/calendar/day.js';
import { anyJson } from '../../values/fields.js';
import type { Values } from '../../values/json.js';
import { MAX_AMOUNT, totalOf, type Amount, type Currency } from '../../values/money/amount.js';
import { accountId, isStorable, shortText, UNSTORABLE } from '../../values/names.js';
import { shownDay } from '../../values/shown.js';
import type { Batch } from '../batch/batch.js';
import { detailsFrom, shownLeg, type Paying } from '../batch/paying.js';
import { kindOf, ledgerAccountName } from '../ledger/chart.js';
import type { Leg } from '../record.js';
import { LEDGER } from '../runner/effects.js';
import type { Fields, Moved, Sender } from './command.js';

const MAX_LEGS = 100;
const MAX_METADATA = 4000;

/** Only an absent or null side is outside the bank, since an empty one is most likely a variable left unset. */
const party = accountId.nullable().default(null).describe('By default, outside the bank');

const ledgerSide = (side: string): z.ZodOptional<typeof ledgerAccountName> =>
  ledgerAccountName
    .optional()
    .describe(`Without ${side}: the ledger account that stands for the outside; by default, cash`);

export const givenText = shortText.refine((text) => text !== '', 'must not be empty');

export const force = z.boolean().optional().describe('Post it past a lack of funds and an ordinary freeze');

export const metadata = z
  .record(z.string(), anyJson)
  .refine(
    (values) => JSON.stringify(values).length <= MAX_METADATA,
    `is longer than the limit of ${MAX_METADATA} characters`,
  )
  .refine((values) => isStorable(values), UNSTORABLE)
  // As it will be read back, so that a repeat under the same key matches it.
  .overwrite((values) => JSON.parse(JSON.stringify(values)) as typeof values);

export function positive({ amount }: Fields): Fields['amount'] {
  return amount.refine((value) => value > 0n, 'must be more than zero');
}

export function valueDate({ day }: Fields): z.ZodOptional<Fields['day']> {
  return day.optional().describe('An earlier day from which it counts; interest since then is corrected');
}

type FieldProblem = readonly [field: string, message: string];

function problemInSides({ from, to, from_ledger, to_ledger }: Omit<Leg, 'amount'>): FieldProblem | undefined {
  if (from === null && to === null) return ['to', 'is required without from'];
  if (from !== null && from_ledger !== undefined) return ['from_ledger', 'cannot be given with from'];
  return to !== null && to_ledger !== undefined ? ['to_ledger', 'cannot be given with to'] : undefined;
}

function reporting<Input>(
  find: (input: Input) => FieldProblem | undefined,
): (payload: z.core.ParsePayload<Input>) => void {
  return ({ value, issues }) => {
    const problem = issues.length === 0 && find(value);
    if (problem) issues.push({ code: 'custom', path: [problem[0]], message: problem[1], input: value });
  };
}

export interface AskedPayment extends Omit<Leg, 'amount'> {
  readonly amount?: Amount | undefined;
  readonly legs?: readonly Leg[] | undefined;
  readonly reference: string | null;
  readonly force?: boolean | undefined;
  readonly type?: string | undefined;
  readonly external_id?: string | undefined;
  readonly metadata?: Values | undefined;
  readonly value_date?: Day | undefined;
}

function problemInPayment(asked: AskedPayment): FieldProblem | undefined {
  if (!asked.legs) return asked.amount === undefined ? ['amount', 'is required'] : problemInSides(asked);
  const stray = (['from', 'to', 'amount', 'from_ledger', 'to_ledger'] as const).find(
    (key) => (asked[key] ?? null) !== null,
  );
  if (stray) return [stray, 'cannot be given with legs'];
  return totalOf(asked.legs) > MAX_AMOUNT ? ['legs', 'come to more than the largest amount'] : undefined;
}

/** That a movement has a side in the bank, and names a ledger account only for one outside it. */
export const checkSides = reporting(problemInSides);

export const clientFields = {
  type: givenText.optional().describe("The client's own, which rules see; isa_transfer uses no allowance"),
  external_id: givenText.optional().describe("The client's own id for it"),
  metadata: metadata.optional().describe("The client's own, as an object"),
};

// oxlint-disable-next-line typescript/explicit-function-return-type, typescript/explicit-module-boundary-types -- What a caller may write is inferred from it.
export function movementFields(fields: Fields) {
  return {
    from: party,
    to: party,
    amount: positive(fields).describe('Such as 12.50'),
    reference: shortText.nullable().default(null).describe('Shown on both sides'),
    from_ledger: ledgerSide('from'),
    to_ledger: ledgerSide('to'),
  };
}

// oxlint-disable-next-line typescript/explicit-function-return-type, typescript/explicit-module-boundary-types -- What a caller may write is inferred from it.
export function paymentSchema(fields: Fields) {
  const movement = movementFields(fields);
  const leg = z.strictObject(movement).omit({ reference: true }).check(checkSides);
  const howMany = `must have 1 to ${MAX_LEGS} legs`;
  return z
    .strictObject({
      ...movement,
      amount: movement.amount.optional().describe('Such as 12.50; required without legs'),
      legs: z
        .array(leg)
        .min(1, howMany)
        .max(MAX_LEGS, howMany)
        .optional()
        .describe('Movements that are made in order, all or none'),
      force,
      value_date: valueDate(fields),
      ...clientFields,
    })
    .check(reporting(problemInPayment));
}

export function movedBy(asked: AskedPayment): Moved & Leg {
  const { from, to, legs, from_ledger, to_ledger } = asked;
  return { from, to, amount: asked.amount ?? totalOf(legs ?? []), legs, from_ledger, to_ledger };
}

/** As it will be recorded. */
export function payingOf(currency: Currency, asked: AskedPayment): Paying {
  const { from, to, legs, reference } = asked;
  const details = detailsFrom({
    from_ledger: asked.from_ledger,
    to_ledger: asked.to_ledger,
    legs: legs?.map((leg) => shownLeg(currency, leg)),
    force: asked.force || undefined,
    type: asked.type,
    external_id: asked.external_id,
    metadata: asked.metadata,
    value_date: shownDay(asked.value_date ?? null) ?? undefined,
  });
  return { from, to, amount: asked.amount ?? totalOf(legs ?? []), reference, details };
}

/** Why a `service` or `scheme` token may not force these, if it may not. */
export function whyNotForce({ isScheme }: Sender, legs: readonly Pick<Leg, 'from' | 'to'>[]): string | null {
  if (!isScheme) return 'The role service may not force. These may: scheme, maker, admin';
  const isInternal = legs.some(({ from, to }) => from !== null && to !== null);
  return isInternal ? 'The role scheme may force only what has one side outside the bank' : null;
}

/** Whether all of it is cash that has come from outside. The bank has that already, so a scheme's waits at no gate. */
export function areReceipts({ rulebook }: Batch, legs: readonly Leg[]): boolean {
  return legs.every(
    ({ from, from_ledger = LEDGER.cash }) => from === null && kindOf(rulebook, from_ledger) === 'cash',
  );
}

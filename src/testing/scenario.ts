/** A scenario as a test writes it: the file's own keys, with every list given in place. */

import type { Blueprint, Chunks, ScenarioRow } from '../core/blueprint.js';
import { MemoryBank, type MemoryOptions } from '../memory/bank.js';
import type { Catalogue } from '../rules/catalogue.js';
import type { Definitions } from '../rules/parameters/history.js';
import { documentOf } from '../scenario/document.js';
import { generatedPayments } from '../scenario/generator/payments.js';
import { planIn } from '../scenario/generator/plan.js';
import { soundBlueprint } from '../scenario/read.js';
import type { Day, Instant } from '../values/calendar/day.js';
import { InvalidInput } from '../values/errors.js';
import type { Json, Values } from '../values/json.js';

export type Decimal = string | number;

export interface TestAccount {
  readonly account: string;
  readonly product: string;
  /** `opened`, `balance`, `accrued`, `linked_account`, and the account's own parameters. */
  readonly [column: string]: Json;
}

export interface TestPayment {
  /** Left out, it is outside the bank. */
  readonly from?: string;
  readonly to?: string;
  readonly amount: Decimal;
  readonly reference?: string;
}

export interface TestInstance {
  readonly workflow: string;
  readonly account: string;
  /** The workflow's own input. */
  readonly [key: string]: Json;
}

/** It has one of `product`, `policy`, `account` and `treasury`. */
export interface TestSetting {
  readonly product?: string;
  readonly policy?: string;
  readonly account?: string;
  readonly treasury?: true;
  readonly key: string;
  readonly value: Json;
  readonly at?: string;
}

export interface TestScenario extends Partial<Definitions> {
  readonly name?: string;
  readonly start: string;
  /** It is no limit on `runUntil`. */
  readonly end?: string;
  readonly seed?: number;
  readonly currency?: string;
  readonly decimals?: number;
  readonly time_zone?: string;
  /** Each series maps a date or time to a percent. */
  readonly market?: Readonly<Record<string, Readonly<Record<string, Decimal>>>>;
  readonly accounts?: readonly TestAccount[];
  readonly payments?: readonly (TestPayment & { readonly at: string })[];
  readonly workflows?: readonly (TestInstance & { readonly at: string })[];
  /** One for the treasury has no subject, and the key `cash_rate`. */
  readonly settings?: readonly (Omit<TestSetting, 'treasury'> & { readonly at: string })[];
  readonly commands?: readonly (Values & { readonly at: string; readonly command: string })[];
  readonly generate?: Values;
  readonly staff?: Values | readonly Values[];
  readonly approvals?: Values;
  readonly retain_years?: number;
  readonly require_kyc?: boolean;
}

/** A copy of what a test gave, as it would arrive in a request. */
export function asJson(given: unknown): Json {
  return JSON.parse(JSON.stringify(given ?? null)) as Json;
}

/** Throws InvalidInput. */
export function blueprintOf(given: TestScenario, catalogue: Catalogue): Blueprint {
  if ('clock' in given && given.clock === 'wall') throw new InvalidInput("clock: a test's bank is simulated");
  const document = documentOf(asJson({ ...given, end: given.end ?? given.start }));
  // Such a document can name no file, so none of it has to be waited for.
  return soundBlueprint(document, 'test', catalogue) as Blueprint;
}

/** A bank in memory with a scenario's rows, which goes on generating payments past the scenario's end. */
export class ScenarioBank extends MemoryBank {
  readonly #staged = { opening: 0, payment: 0 };
  #generatedUntil: Day;

  constructor(blueprint: Blueprint, catalogue: Catalogue, options?: MemoryOptions) {
    super(blueprint, catalogue, options);
    this.#generatedUntil = planIn(blueprint.simulation)?.until ?? Infinity;
    this.#stageAll('opening', blueprint.openings());
    this.#stageAll('payment', blueprint.payments());
  }

  advance(target: Instant): void {
    const { calendar, seed, simulation } = this.config;
    const [from, until] = [this.#generatedUntil, calendar.dayOf(target - 1) + 1];
    const plan = from < until && planIn(simulation);
    if (plan) {
      const rows = [...generatedPayments(plan, seed, calendar, from, until)];
      this.#stageAll('payment', [rows.filter(({ at }) => at > this.now)]);
      this.#generatedUntil = until;
    }
    this.runUntil(target);
  }

  #stageAll(kind: 'opening' | 'payment', chunks: Chunks<object>): void {
    for (const chunk of chunks as Iterable<readonly object[]>) {
      const rows = chunk.map((row) => ({ kind, ...row }) as ScenarioRow);
      this.stage({ rows, firstSerial: this.#staged[kind] + 1 });
      this.#staged[kind] += rows.length;
    }
  }
}

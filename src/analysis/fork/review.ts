/**
 * Reviews a variant's changes against its source's outlook, before anything is forked or projected. It refuses those
 * whose figures would mislead, and describes the rest for the comparison.
 */

import { rulebookOf, type RecordedRulebook } from '../../core/bank.js';
import type { SettingRow } from '../../core/blueprint.js';
import { givesCashRate } from '../../core/ledger/income.js';
import { isOfTerms, keepsVersion, pinned, settingsOf } from '../../rules/parameters/definitions.js';
import { comparePoints, endOf } from '../../rules/parameters/history.js';
import { settingsFrom } from '../../scenario/terms.js';
import type { Instant } from '../../values/calendar/day.js';
import { InvalidInput, wordProblem } from '../../values/errors.js';
import { lackingTerms } from './balance-sheet.js';
import { belowZero, overwritten } from './cautions.js';
import type { Changes } from './changes.js';
import { restate } from './market.js';
import { balanceSheetOf, originOf, type BalanceSheet, type Description } from './origin.js';
import type { Cohort, Outlook } from './outlook.js';
import { isPassThroughPolicy, wordPassThrough } from './pass-through.js';
import { Reach, type Changed } from './reach.js';
import { wordChanged, wordChanges } from './wording.js';

export interface Review extends Required<Description> {
  readonly balanceSheet: BalanceSheet;
  readonly hasCashRate: boolean;
}

const ASSUMING = 'awaited loans: future instalments are assumed to be paid';

const NEEDS_CASH_RATE =
  'moves a series, and the bank has no cash_rate, so the figures would leave out what its cash earns or costs. ' +
  'Give one for every variant, at the top of the file: treasury: { cash_rate: { tracks: SERIES } }, or { cash_rate: 0 }';

/** `until` is a what-if's horizon. A fork that is made by hand has none, and may yet be given accounts or a cash rate. */
export function review(outlook: Outlook, changes: Changes, until?: Instant): Review {
  const { bank, now } = outlook;
  const settings = settingsIn(outlook, changes);
  const rulebook = rulebookWith(outlook, changes, settings);
  const { balanceSheet: sheet = balanceSheetOf(bank) } = changes;
  const balanceSheet = typeof sheet === 'object' ? 'growth' : sheet;
  const retained = Object.entries(changes.behaviour).flatMap(([product, { retention }]) =>
    retention ? product : [],
  );
  const dealing = [...new Set([...heldBy(outlook, changes), ...retained])];
  const cohorts = [...outlook.cohorts, ...addedCohorts(outlook, changes, dealing)];
  const changed = [
    ...changes.market.map(({ series }) => ({ scope: 'market' as const, subject: series, key: '', at: now })),
    ...settings.filter(({ scope, subject }) => scope !== 'policy' || !isPassThroughPolicy(subject)),
  ];
  const reach = new Reach(rulebook, now);
  const isNew = ({ scope, subject }: Changed): boolean =>
    scope === 'product' && !outlook.settings.some((each) => each.scope === scope && each.subject === subject);
  const reachesAnyone = (each: Changed): boolean =>
    each.scope === 'account' ||
    reach.toTreasury(each) ||
    cohorts.some((cohort) => reach.toCohort(each, cohort)) ||
    (isNew(each) && (until === undefined || cohorts.some(({ product }) => product === each.subject)));
  const hasCashRate = givesCashRate(rulebook);
  const problems = new Set([
    ...changed.filter((each) => !reachesAnyone(each)).map((each) => wordUnreached(each, outlook, cohorts)),
    ...(until !== undefined && changes.market.length > 0 && !hasCashRate ? [NEEDS_CASH_RATE] : []),
    ...behaviourProblems(changes, rulebook, cohorts, now),
    ...(until === undefined ? retained : dealing).flatMap(
      (product) => lackingTerms(rulebook.parameters, product, now, fixesIn(outlook.cohorts, product)) ?? [],
    ),
  ]);
  if (problems.size > 0) throw new InvalidInput(...problems);
  const accounts = cohorts
    .filter((cohort) => changed.some((each) => reach.toCohort(each, cohort)))
    .reduce((sum, { count }) => sum + count, 0);
  const isAssuming = outlook.awaitsInstalments || originOf(bank)?.changes.includes(ASSUMING);
  return {
    changes: [...wordChanges(changes, bank.calendar, now), ...(isAssuming ? [ASSUMING] : [])],
    reached:
      changed.length === 0 ? null : { accounts, treasury: changed.some((each) => reach.toTreasury(each)) },
    cautions: [...overwritten(outlook, changed), ...belowZero(rulebook, cohorts, now, until ?? Infinity)],
    passThrough:
      Object.keys(changes.passThrough).length > 0
        ? wordPassThrough(changes.passThrough)
        : (originOf(bank)?.passThrough ?? []),
    dated: datedIn(outlook, changes),
    balanceSheet,
    hasCashRate,
  };
}

/** The products that are brought to a level each day. */
function heldBy({ bank, funded }: Outlook, { balanceSheet }: Changes): readonly string[] {
  if (balanceSheet === undefined) return originOf(bank)?.levels?.map(({ product }) => product) ?? [];
  if (typeof balanceSheet === 'object') return Object.keys(balanceSheet);
  return balanceSheet === 'constant' ? funded : [];
}

function behaviourProblems(
  { behaviour }: Changes,
  { parameters, catalogue }: RecordedRulebook,
  cohorts: readonly Cohort[],
  now: Instant,
): string[] {
  return Object.entries(behaviour).flatMap(([product, { retention }]) => {
    if (!cohorts.some((each) => each.product === product && each.count > 0))
      return `behaviour ${product}: reaches no account, since the product has none`;
    const rules = catalogue.product(parameters.rulesOf(product, endOf(now), null) ?? '');
    return retention === undefined || rules?.dealEnds
      ? []
      : `behaviour ${product}: retention is for the end of a fix or a term, and the product has neither. Its balances leave by attrition`;
  });
}

function datedIn({ bank: { calendar }, now }: Outlook, changes: Changes): NonNullable<Description['dated']> {
  return (['settings', 'accounts', 'payments'] as const).flatMap((kind) => {
    let [first, last] = [Infinity, now];
    for (const { at } of changes[kind]) {
      first = Math.min(first, at ?? now);
      last = Math.max(last, at ?? now);
    }
    return last > now ? { kind, first: calendar.dayOf(first), last: calendar.dayOf(last) } : [];
  });
}

/** As `apply` records them: a subject that exists keeps its version of the rules, unless another is named. */
function settingsIn({ bank: { catalogue }, now, settings }: Outlook, changes: Changes): SettingRow[] {
  const { definitions } = changes;
  const defined = settingsOf(definitions, catalogue).filter(({ scope, subject, key }) => {
    if (key !== 'rules') return true;
    const before = settings.findLast(
      (each) => each.at <= now && each.scope === scope && each.subject === subject && each.key === key,
    )?.value;
    return typeof before !== 'string' || !keepsVersion(definitions, { scope, subject }, before);
  });
  return [
    ...defined.filter(isOfTerms).map((each) => ({ ...each, at: now })),
    ...settingsFrom(now, changes.settings).map((each) => pinned(each, catalogue)),
  ];
}

/** Throws whatever is wrong with the changed terms, and was not already. */
function rulebookWith(outlook: Outlook, { market }: Changes, added: readonly SettingRow[]): RecordedRulebook {
  const { now, settings, publications } = outlook;
  const bank = { ...outlook.bank, inert: true };
  const kept = publications.filter(
    ({ at, series }) => at <= now || !market.some((each) => each.series === series),
  );
  const inOrder = (rows: typeof publications): RecordedRulebook['publications'] =>
    rows.map((row, ordinal) => ({ ...row, ordinal, cause: null })).sort(comparePoints);
  const shared = added.flatMap((each) =>
    each.scope === 'account' ? [] : { ...each, ...endOf(each.at), cause: null },
  );
  const changed = rulebookOf(
    bank,
    [...settings, ...shared].sort(comparePoints),
    inOrder([...kept, ...restate(publications, now, market)]),
  );
  const problems = changed.parameters.problems().map(wordProblem);
  if (problems.length === 0) return changed;
  const known = rulebookOf(bank, settings, inOrder(publications)).parameters.problems().map(wordProblem);
  const fresh = problems.filter((problem) => !known.includes(problem));
  if (fresh.length > 0) throw new InvalidInput(...fresh);
  return changed;
}

/** The variant's own accounts, those that a scenario's commands will open, and the new deals of the products in `dealing`. */
function addedCohorts({ commands }: Outlook, { accounts }: Changes, dealing: readonly string[]): Cohort[] {
  const added = new Map<string, Cohort>();
  const add = (product: string, own: Cohort['own'], count: number): void => {
    const key = JSON.stringify([product, own]);
    added.set(key, { product, own, account: null, count: count + (added.get(key)?.count ?? 0) });
  };
  for (const { product, own } of accounts) add(product, own ?? {}, 1);
  for (const { input } of commands)
    if (typeof input.product === 'string' && 'account' in input) add(input.product, {}, 1);
  for (const product of dealing) add(product, {}, 0);
  return [...added.values()];
}

function wordUnreached(changed: Changed, { publications }: Outlook, cohorts: readonly Cohort[]): string {
  const { scope, subject, key } = changed;
  const lead = 'reaches no account and not the treasury';
  if (scope === 'product') {
    return cohorts.some(({ product }) => product === subject)
      ? `${wordChanged(changed)}: ${lead}, since every account has its own ${key}`
      : `product ${subject}: ${lead}, since the product has no accounts`;
  }
  const known = [...new Set(publications.map(({ series }) => series))];
  const hint =
    scope === 'market' && !known.includes(subject)
      ? `. The bank's series are: ${known.join(', ') || 'none'}`
      : '';
  return `${scope} ${subject}: ${lead}, since none of their rates tracks it${hint}`;
}

function fixesIn(cohorts: readonly Cohort[], product: string): { accounts: number; ownFixes: number } {
  const counts = { accounts: 0, ownFixes: 0 };
  for (const { own, count } of cohorts.filter((each) => each.product === product)) {
    counts.accounts += count;
    if (own.fixed_rate !== undefined) counts.ownFixes += count;
  }
  return counts;
}

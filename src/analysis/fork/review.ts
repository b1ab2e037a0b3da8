/**
 * Reviews a variant's changes against its source's outlook, before anything is forked or projected. It refuses those
 * whose figures would mislead, and describes the rest for the comparison.
 */

import { rulebookOf, type RecordedRulebook } from '../../core/bank.js';
import type { SettingRow } from '../../core/blueprint.js';
import { givesCashRate } from '../../core/ledger/income.js';
import { isOfTerms, pinned, settingsOf } from '../../rules/parameters/definitions.js';
import { comparePoints, endOf } from '../../rules/parameters/history.js';
import { canPay, roleOf } from '../../scenario/generator/plan.js';
import { settingsFrom } from '../../scenario/terms.js';
import type { Instant } from '../../values/calendar/day.js';
import { InvalidInput, wordProblem } from '../../values/errors.js';
import { belowZero, overwritten } from './cautions.js';
import type { Changes } from './changes.js';
import { restate } from './market.js';
import { balanceSheetOf, originOf, type BalanceSheet, type Description } from './origin.js';
import type { Cohort, Outlook } from './outlook.js';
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
  const balanceSheet = changes.balanceSheet ?? balanceSheetOf(bank);
  const cohorts = [...outlook.cohorts, ...addedCohorts(outlook, changes, rulebook, balanceSheet)];
  const changed = [
    ...changes.market.map(({ series }) => ({ scope: 'market' as const, subject: series, key: '', at: now })),
    ...settings,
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
    dated: datedIn(outlook, changes),
    balanceSheet,
    hasCashRate,
  };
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
    const written = definitions[scope === 'policy' ? 'policy' : 'products'][subject]?.rules;
    return typeof before !== 'string' || (written !== undefined && written !== before.split('@')[0]);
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

/** The variant's own accounts, those that a scenario's commands will open, and a constant balance sheet's new business. */
function addedCohorts(
  { now, cohorts, commands }: Outlook,
  { accounts }: Changes,
  { parameters }: RecordedRulebook,
  balanceSheet: BalanceSheet,
): Cohort[] {
  const added = new Map<string, Cohort>();
  const add = (product: string, own: Cohort['own'], count: number): void => {
    const key = JSON.stringify([product, own]);
    added.set(key, { product, own, account: null, count: count + (added.get(key)?.count ?? 0) });
  };
  for (const { product, own } of accounts) add(product, own ?? {}, 1);
  for (const { input } of commands)
    if (typeof input.product === 'string' && 'account' in input) add(input.product, {}, 1);
  for (const { product } of balanceSheet === 'constant' ? cohorts : [])
    if (!canPay(roleOf(parameters.rulesOf(product, endOf(now), null) ?? ''))) add(product, {}, 0);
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

/** Commands that change the bank's terms: publications, settings, and their withdrawal. */

import { z } from 'zod';
import { pinned, type UndatedSetting } from '../../rules/parameters/definitions.js';
import { comparePoints, endOf, type Publication, type Setting } from '../../rules/parameters/history.js';
import { under } from '../../rules/parameters/values.js';
import { formatInstant, type Instant } from '../../values/calendar/day.js';
import { InvalidInput, Refusal, type Problem } from '../../values/errors.js';
import { anyJson } from '../../values/fields.js';
import type { Json, Values } from '../../values/json.js';
import { formatRate } from '../../values/money/rate.js';
import { accountId, subjectName } from '../../values/names.js';
import { rulebookOf } from '../bank.js';
import { publish, raiseChange, underRoot } from '../batch/acts.js';
import { BEFORE_ALL, type Batch } from '../batch/batch.js';
import { PUBLISHED_AT } from '../blueprint.js';
import type { Rank } from '../ordinal.js';
import type { Origin, Root } from '../record.js';
import { ownHistory, type Account } from '../runner/account.js';
import { RuleFacts, type Rulebook } from '../runner/facts.js';
import type { PastSetting } from '../store.js';
import { dated, proposalOf, valueBefore } from './changes.js';
import { accepted, defineCommand, eventId, type Difference, type Fields, type Sender } from './command.js';

export function changesTerms({ bank }: Batch): boolean {
  return bank.approvals.settings;
}

/** Nothing takes effect before the clock. Earlier today means now, and so does any instant that an approval missed. */
export function effectiveAt(batch: Batch, at: Instant | undefined, { approvedBy }: Sender): Instant {
  if (at !== undefined && approvedBy === undefined && at < batch.bank.calendar.startOf(batch.today)) {
    throw new Refusal(
      'in_the_past',
      `The bank's clock is at ${formatInstant(batch.now)}, and nothing is backdated`,
    );
  }
  return Math.max(at ?? batch.now, batch.now);
}

function rankAt(batch: Batch, at: Instant, rank: Rank): Rank {
  return at > batch.now ? rank : 'present';
}

/** Throws whatever would be wrong with the bank's parameters after a change, and is not already. */
export function checkTerms(
  batch: Batch,
  settings: readonly Setting[],
  publications = batch.rulebook.publications,
): void {
  const { bank, rulebook } = batch;
  const tracking = batch.store.read('ownTracking', null);
  const problemsOf = ({ parameters }: Rulebook): Problem[] => [
    ...parameters.problems(),
    ...tracking.flatMap(({ account, own }) =>
      under(['accounts', account], parameters.ownRateProblems({ at: batch.now, ordinal: 0 }, own)),
    ),
  ];
  const known = new Set(problemsOf(rulebook).map((problem) => JSON.stringify(problem)));
  const changed = rulebookOf(bank, settings.toSorted(comparePoints), publications.toSorted(comparePoints));
  const problems = problemsOf(changed).filter((problem) => !known.has(JSON.stringify(problem)));
  if (problems.length > 0) throw InvalidInput.of(problems);
}

export const publication = defineCommand({
  kind: 'publication',
  verb: 'publish',
  schema: (fields) =>
    z.strictObject({
      series: subjectName,
      rate: fields.rate.describe('Percent a year'),
      at: fields.instant(PUBLISHED_AT).optional().describe('By default, now; a bare date is 12:00'),
      /** Asked for in so many words, so that a misspelt name does not start a series that nothing tracks. */
      new_series: z.boolean().default(false).describe('Start a series that the bank does not have'),
    }),
  needsApproval: changesTerms,
  describe(batch, { series, rate, at = batch.now }) {
    const last = batch.rulebook.publications.findLast(
      (each) => each.series === series && each.at <= Math.max(at, batch.now),
    );
    const values = { before: last ? formatRate(last.rate) : null, after: formatRate(rate) };
    return proposalOf(
      'Publish',
      dated(batch, at, { scope: 'market', subject: series, key: 'rate', ...values }),
    );
  },
  run(batch, { series, rate, new_series, ...input }, sender) {
    const at = effectiveAt(batch, input.at, sender);
    const { settings, publications } = batch.rulebook;
    if (!new_series && !publications.some((each) => each.series === series))
      throw new Refusal('unknown_series', `There is no series ${series}; new_series starts one`);
    const added: Publication = { ...endOf(at), cause: null, series, rate };
    checkTerms(batch, settings, [...publications, added]);
    const { id } = publish(batch, { at, series, rate }, rankAt(batch, at, 'publication'), sender);
    return { cause_id: id, at: formatInstant(at), series, rate: formatRate(rate) };
  },
});

export interface AskedSetting extends UndatedSetting {
  readonly at: Instant | undefined;
}

/** A setting as a caller writes it: with one of `product`, `policy`, `account` and `treasury`. */
export interface GivenSetting {
  product?: string | undefined;
  policy?: string | undefined;
  account?: string | undefined;
  treasury?: true | undefined;
  key: string;
  value: Json;
  at?: string | undefined;
}

export function settingSchema(fields: Fields): z.ZodType<AskedSetting, GivenSetting> {
  return z
    .strictObject({
      product: subjectName.optional().describe('Of this product'),
      policy: subjectName.optional().describe('Of this policy'),
      account: accountId.optional().describe('Of this account alone'),
      treasury: z.literal(true).optional().describe('Of the treasury'),
      key: z.string().regex(/^[a-z]\w{0,59}$/i, 'must be the name of a parameter'),
      value: anyJson.describe('As in a scenario, such as 2.5 or { tracks: base }; null removes it'),
      at: fields.instant().optional().describe('When it takes effect; by default, now'),
    })
    .transform(({ product, policy, account, treasury, key, value, at }, context): AskedSetting => {
      const subjects = { product, policy, account, treasury: treasury && '' };
      const named = (['product', 'policy', 'account', 'treasury'] as const).filter(
        (each) => subjects[each] !== undefined,
      );
      const [scope] = named;
      if (scope && named.length === 1) return { scope, subject: subjects[scope] ?? '', key, value, at };
      context.addIssue({
        code: 'custom',
        path: ['product'],
        message: 'give exactly one of product, policy, account and treasury',
      });
      return z.NEVER;
    });
}

export type DatedSetting = UndatedSetting & { readonly at: Instant };

/** Refuses settings that would leave anything unusable. They are taken together, so one may rest on another. */
export function checkSettings(batch: Batch, settings: readonly DatedSetting[]): void {
  if (batch.bank.inert && settings.some(({ key, value }) => key === 'collection' && value === 'awaited'))
    throw new InvalidInput('collection: a fork always assumes future instalments');
  const shared = settings.filter(({ scope }) => scope !== 'account');
  const added = shared.map((each) => ({ ...each, ...endOf(each.at), cause: null }));
  if (added.length > 0) checkTerms(batch, [...batch.rulebook.settings, ...added]);
  const own = settings.filter(({ scope }) => scope === 'account');

  for (const { subject, key, at } of own) {
    const account = batch.accounts.peek(subject);
    if (!account) throw new Refusal('unknown_account', `There is no account ${subject}`);
    if (account.status === 'closed') throw new Refusal('account_closed', `${subject} is closed`);
    const values: Record<string, Json> = JSON.parse(account.own?.opening ?? '{}') as Record<string, Json>;
    const changes = [...(account.own?.settings ?? []), ...own.filter((each) => each.subject === subject)];
    for (const change of changes.toSorted((a, b) => a.at - b.at))
      if (change.at <= at) values[change.key] = change.value;
    const standing = Object.fromEntries(Object.entries(values).filter(([, value]) => value !== null));
    const problems = batch.rulebook.parameters.settingProblems(account.product, endOf(at), standing, key);
    if (problems.length > 0) throw InvalidInput.of(problems);
    // A blocked account's figures are not today's, and a setting may be what frees it.
    const message = !batch.accounts.isBlocked(subject) && whyNotChange(batch, account, key, standing, at);
    if (message) throw InvalidInput.of([{ path: [key], message }]);
  }
}

function whyNotChange(
  batch: Batch,
  account: Account,
  key: string,
  own: Values,
  at: Instant,
): string | undefined {
  const { rulebook, now, today } = batch;
  const product = rulebook.catalogue.product(account.rules);
  if (!product?.checkChange) return undefined;
  const terms = rulebook.parameters.terms(
    account.product,
    account.rules,
    endOf(at),
    ownHistory(JSON.stringify(own), null),
  );
  return product.checkChange(new RuleFacts(rulebook, product, account, terms, now, today), key);
}

/** Records settings that take effect together, under one root. */
export function decide(
  batch: Batch,
  kind: string,
  at: Instant,
  settings: readonly UndatedSetting[],
  origin: Origin,
): Root {
  const account = settings[0]?.scope === 'account' ? settings[0].subject : null;
  const root = raiseChange(batch, { kind, at, account, rank: rankAt(batch, at, 'setting') }, origin);
  const decision = {
    at,
    ordinal: root.ordinal,
    cause: root.id,
    decidedAt: batch.now,
    decidedBy: origin.approvedBy ?? origin.raisedBy,
  };
  for (const each of settings) batch.changes.settings.push({ ...each, ...decision });
  return root;
}

export const setting = defineCommand({
  kind: 'setting',
  verb: 'set',
  schema: settingSchema,
  accounts: ({ scope, subject }) => (scope === 'account' ? [subject] : []),
  needsApproval: changesTerms,
  describe(batch, input) {
    const { scope, subject, key, value: after, at = batch.now } = input;
    const before = valueBefore(batch, input, Math.max(at, batch.now));
    return proposalOf('Set', dated(batch, at, { scope, subject, key, before, after }));
  },
  run(batch, input, sender) {
    const at = effectiveAt(batch, input.at, sender);
    const { scope, subject, key, value } = pinned(input, batch.bank.catalogue);
    const isShared = scope === 'product' || scope === 'policy';
    if (
      isShared &&
      !batch.rulebook.settings.some((each) => each.scope === scope && each.subject === subject)
    ) {
      throw new Refusal(`unknown_${scope}`, `There is no ${scope} ${subject}`);
    }
    checkSettings(batch, [{ scope, subject, key, value, at }]);
    const { id } = decide(batch, 'setting', at, [{ scope, subject, key, value }], sender);
    return { cause_id: id, at: formatInstant(at), scope, subject, key, value };
  },
});

function findWithdrawn(
  { store, rulebook }: Batch,
  id: number,
): PastSetting | (Publication & { isWithdrawn?: never }) {
  const found = rulebook.publications.find(({ cause }) => cause === id) ?? store.read('setting', id);
  if (!found) throw new Refusal('unknown_setting', `There is no setting ${id}`);
  return found;
}

/** From each value that is withdrawn, to the one that will stand at its instant instead. */
function changesOfWithdrawal(batch: Batch, id: number): Difference[] {
  const found = findWithdrawn(batch, id);
  const at = formatInstant(found.at);
  if ('values' in found) {
    return found.values.map((each) => {
      const { scope, subject, key, value: before } = each;
      return { at, scope, subject, key, before, after: valueBefore(batch, each, found.at, id) };
    });
  }
  const { series: subject, rate } = found;
  const last = batch.rulebook.publications.findLast(
    (each) => each !== found && each.series === subject && each.at <= found.at,
  );
  const after = last ? formatRate(last.rate) : null;
  return [{ at, scope: 'market', subject, key: 'rate', before: formatRate(rate), after }];
}

export const withdrawal = defineCommand({
  kind: 'withdrawal',
  verb: 'withdraw',
  idFields: ['setting'],
  schema: (fields) =>
    z.strictObject({
      setting: eventId(fields, 'Its event: the cause_id of the setting or the publication'),
    }),
  needsApproval: changesTerms,
  describe(batch, { setting: id }) {
    const changes = changesOfWithdrawal(batch, id);
    const what = changes[0]?.scope === 'market' ? 'market rate' : 'setting';
    return {
      title: `Withdraw a ${what}: ${changes.map(({ subject, key, at }) => `${subject} ${key} from ${at}`).join(', ')}`,
      subject: ['withdrawal', id],
      changes,
    };
  },
  run(batch, { setting: id }, sender) {
    const { rulebook, changes } = batch;
    const found = findWithdrawn(batch, id);
    if (found.isWithdrawn) throw new Refusal('already_withdrawn', `Setting ${id} has been withdrawn`);
    if (found.at <= batch.now) throw new Refusal('already_effective', `Setting ${id} has taken effect`);
    checkTerms(
      batch,
      rulebook.settings.filter(({ cause }) => cause !== id),
      rulebook.publications.filter(({ cause }) => cause !== id),
    );
    const fields = { kind: 'withdrawal', data: JSON.stringify({ setting: id }) };
    const root = accepted(underRoot(batch, fields, sender, () => undefined));
    changes.withdrawn.push(id);
    changes.revision = root.id;
    batch.stopAt(BEFORE_ALL);
    return { cause_id: root.id, at: formatInstant(root.at), setting: id };
  },
});

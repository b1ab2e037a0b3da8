/** The command that takes one of the actions which an account's product declares. */

import { z } from 'zod';
import type { Action } from '../../rules/action.js';
import { formatInstant } from '../../values/calendar/day.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import { anyJson } from '../../values/fields.js';
import type { Json, Values } from '../../values/json.js';
import { abs } from '../../values/money/decimal.js';
import { accountId, subjectName } from '../../values/names.js';
import { underRoot } from '../batch/acts.js';
import type { Batch } from '../batch/batch.js';
import type { Reply } from '../batch/keys.js';
import type { Origin } from '../record.js';
import type { Account } from '../runner/account.js';
import { isMoney } from '../runner/effects.js';
import { stillLinked } from '../runner/links.js';
import { acceptedOrRefused, defineCommand, fieldsOf, type Difference } from './command.js';
import { figuresOf } from './trial-run.js';
import { isLarge } from './payments.js';

/** Any other key is one of the action's own fields. */
const Given = z
  .object({ account: accountId, action: subjectName.describe('One that its product declares') })
  .catchall(anyJson)
  .transform(({ account, action, ...fields }) => ({ account, action, fields: fields as Values }));

type Input = z.output<typeof Given>;

export const action = defineCommand({
  kind: 'action',
  verb: 'act',
  schema: () => Given,
  accounts: ({ account }) => [account],
  needsApproval: (batch, input) => batch.bank.approvals.settings || movesLargeSum(batch, input),
  describe(batch, { account: subject, action: name, fields }, reply) {
    const before = figuresOf(batch, batch.accounts.get(subject));
    const change = (key: string, was: Json, after: Json): Difference => ({
      scope: 'account',
      subject,
      key,
      before: was,
      after,
    });
    const moved = Object.entries(before).filter(([key, was]) => reply && reply[key] !== was);
    return {
      title: `Take the action ${name} on ${subject}`,
      subject: ['action', subject, name],
      changes: [
        change('action', null, { [name]: fields }),
        ...moved.map(([key, was]) => change(key, was, reply?.[key] ?? null)),
      ],
    };
  },
  run: take,
});

function take(batch: Batch, { account: name, action: named, fields }: Input, origin: Origin): Reply {
  const account = batch.accounts.getUnclosed(name);
  const declared = actionOf(batch, account, named);
  const input = z.strictObject(declared.input?.(fieldsOf(batch.bank)) ?? {}).safeParse(fields);
  if (!input.success) throw InvalidInput.of(input.error.issues);
  const dependant = batch.accounts.dependantOf(name, batch.bank.catalogue);
  const data = JSON.stringify({ action: named, ...fields });
  const outcome = underRoot(batch, { kind: 'action', account: name, data }, origin, (context) => {
    batch.runner.act(account, context, declared, input.data);
    if (account.status === 'closed' && dependant !== null) throw stillLinked(name, dependant);
  });
  const { id, at } = acceptedOrRefused(batch, outcome);
  return { cause_id: id, at: formatInstant(at), account: name, action: named, ...figuresOf(batch, account) };
}

function actionOf({ bank }: Batch, { name, rules }: Account, named: string): Action {
  const actions = bank.catalogue.product(rules)?.actions ?? {};
  const found = Object.hasOwn(actions, named) ? actions[named] : undefined;
  if (found) return found;
  const others = Object.keys(actions).join(', ') || 'none';
  throw new Refusal('unknown_action', `${name} has no action ${named}; it has ${others}`);
}

/** Whether it would pay or collect a sum that needs approval as a payment. Only running it can tell. */
function movesLargeSum(batch: Batch, input: Input): boolean {
  if (batch.bank.approvals.paymentsOver === null) return false;
  const trial = batch.trial();
  take(trial, input, { raisedBy: '', source: null });
  let moved = 0n;
  for (const posting of trial.runner.draft.effects.postings)
    if (isMoney(posting) && posting.account.name === input.account) moved += abs(posting.amount);
  return isLarge(batch.bank, moved);
}

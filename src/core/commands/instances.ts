/** Commands that start and cancel instances of workflows. */

import { z } from 'zod';
import { versionName } from '../../rules/product.js';
import type { Reach } from '../../rules/workflow.js';
import { formatInstant } from '../../values/calendar/day.js';
import { InvalidInput, reasonOf, Refusal } from '../../values/errors.js';
import { anyJson } from '../../values/fields.js';
import type { Values } from '../../values/json.js';
import { accountId, shortText } from '../../values/names.js';
import type { BankConfig } from '../bank.js';
import { blockedRefusal } from '../batch/accounts.js';
import type { Batch } from '../batch/batch.js';
import { cancelInstance, startInstance, withCustomer } from '../batch/instance-acts.js';
import { Fault } from '../runner/fault.js';
import { readInput, subjectWithoutAccount, workflowNamed, type Starting } from '../runner/instance.js';
import { boundedJson } from '../runner/intent-checks.js';
import { exceeds } from '../runner/workflow-runner.js';
import type { Running } from '../store.js';
import { acceptedOrRefused, defineCommand, eventId } from './command.js';

/** Any other key is the workflow's own input. */
const Given = z
  .object({
    workflow: accountId.describe('kyc, lending, dormancy, promotion, or one from a plugin'),
    account: accountId.optional().describe('The account that it is about. KYC may give only a `customer`'),
  })
  .catchall(
    z.union([z.null(), z.boolean(), z.number(), shortText, z.array(anyJson), z.record(z.string(), anyJson)]),
  )
  .transform(({ workflow, account: named, ...rest }, context): Starting => {
    const input = Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== null)) as Values;
    const account = named ?? subjectWithoutAccount(workflow, input);
    if (account === undefined)
      context.addIssue({ code: 'custom', path: ['account'], message: 'is required' });
    return { workflow, account: account ?? '', input };
  });

function pinned({ catalogue, currency }: BankConfig, { workflow: name, account, input }: Starting): Starting {
  try {
    const workflow = workflowNamed(catalogue, name);
    boundedJson(input, 'its input');
    readInput(workflow, currency, input);
    return { workflow: versionName(workflow), account, input };
  } catch (error) {
    throw error instanceof InvalidInput ? error : new InvalidInput(`workflow: ${reasonOf(error)}`);
  }
}

/** What it could do before anyone has answered it. Undefined where the workflow does not say, and so anything. */
function reachOf(
  { catalogue, currency }: BankConfig,
  { workflow: version, input }: Starting,
): Reach | undefined {
  const workflow = catalogue.workflow(version);
  try {
    return workflow?.unchecked?.(readInput(workflow, currency, input));
  } catch (error) {
    throw new Refusal('rules_failed', `${version} unchecked: ${reasonOf(error)}`);
  }
}

/** Whether that reaches what the bank's approvals cover. */
function reachesApprovals(bank: BankConfig, starting: Starting): boolean {
  const { approvals } = bank;
  if (!approvals.settings && approvals.paymentsOver === null) return false;
  const reach = reachOf(bank, starting);
  return !reach || exceeds(reach, approvals);
}

export const instance = defineCommand({
  kind: 'instance',
  verb: 'start',
  schema: () => Given,
  accounts: ({ account }) => [account],
  beyondService({ bank }, given) {
    const reach = reachOf(bank, pinned(bank, given));
    if (reach && !reach.terms) return null;
    return `${given.workflow} may change terms before anyone is asked, so a service token may not start it`;
  },
  needsApproval: ({ bank }, given) => reachesApprovals(bank, pinned(bank, given)),
  describe(batch, given) {
    const { starting, customer } = withCustomer(batch, pinned(batch.bank, given));
    const { workflow, account: subject, input } = starting;
    return {
      named: customer && { customer, fields: { customer: customer.customer } },
      title: `Start ${workflow} on ${subject}`,
      subject: ['instance', workflow, subject],
      changes: Object.entries(input).map(([key, after]) => ({
        scope: workflow,
        subject,
        key,
        before: null,
        after,
      })),
    };
  },
  run(batch, given, sender) {
    const starting = pinned(batch.bank, given);
    const { id, at } = acceptedOrRefused(batch, startInstance(batch, starting, sender, sender.approved));
    const { workflow, account } = starting;
    const status = batch.instances.get(account, id) ? 'running' : 'ended';
    return { cause_id: id, at: formatInstant(at), workflow, account, status };
  },
});

function findRunning(batch: Batch, id: number): Running {
  const account = batch.store.read('accountOfInstance', id);
  if (account === null) throw new Refusal('unknown_instance', `There is no instance ${id}`);

  if (batch.accounts.isBlocked(account)) throw blockedRefusal(account);
  const running = batch.instances.get(account, id);
  if (!running) throw new Refusal('not_running', `Instance ${id} has already ended`);
  return running;
}

export const cancellation = defineCommand({
  kind: 'cancellation',
  verb: 'cancel',
  idFields: ['instance'],
  schema: (fields) =>
    z.strictObject({
      instance: eventId(fields),
      reason: shortText.optional().describe('For the record'),
    }),
  needsApproval: (batch, input) => reachesApprovals(batch.bank, findRunning(batch, input.instance).instance),
  describe(batch, input) {
    const { workflow, account: subject } = findRunning(batch, input.instance).instance;
    return {
      title: `Cancel ${workflow} on ${subject}`,
      subject: ['cancellation', workflow, subject],
      changes: [{ scope: workflow, subject, key: 'status', before: 'running', after: 'ended' }],
    };
  },
  run(batch, input, sender) {
    const running = findRunning(batch, input.instance);
    const context = batch.nextContext();
    const failure = cancelInstance(batch, running, context, sender.approved);
    if (failure) throw failure instanceof Fault ? batch.accounts.refuseFor(failure) : failure;
    const { account, workflow } = running.instance;
    const data = input.reason ? JSON.stringify({ reason: input.reason }) : null;
    const { id, at } = batch.addRoot({ kind: 'cancellation', account, workflow, data }, sender);
    return { cause_id: id, at: formatInstant(at), instance: input.instance, workflow, account };
  },
});

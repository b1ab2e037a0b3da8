/** What an instance does in a batch: it starts, takes a step, or is cancelled. */

import { Refusal } from '../../values/errors.js';
import { holderNameIn, inPlaceOfName, type CustomerDetails } from '../customers/customer.js';
import { customerTerms } from '../customers/terms.js';
import type { DueEvent, Origin } from '../record.js';
import type { EventContext } from '../runner/effects.js';
import { Fault } from '../runner/fault.js';
import { alreadyRunning, stepName, type Instance, type Starting } from '../runner/instance.js';
import { WorkflowRunner, type WorkflowAccess } from '../runner/workflow-runner.js';
import type { Running } from '../store.js';
import type { InstanceData } from '../workflows/instances.js';
import { blockedRefusal } from './accounts.js';
import { newAccount, type Outcome } from './acts.js';
import type { Batch } from './batch.js';

type Failure = Refusal | Fault | undefined;

/** With a `customer` in place of a holder's name, which no instance keeps. That customer has yet to be added. */
export function withCustomer(
  batch: Batch,
  given: Starting,
): { starting: Starting; customer?: CustomerDetails } {
  const name = holderNameIn(batch.bank, given.workflow, given.input);
  if (name === undefined) return { starting: given };
  const customer = batch.customers.namedAfter(given.account, name);
  return {
    starting: { ...given, input: inPlaceOfName(given.input, { customer: customer.customer }) },
    customer,
  };
}

/** Writes the root only if the workflow accepts. */
export function startInstance(batch: Batch, given: Starting, origin: Origin, approved: boolean): Outcome {
  const { starting, customer } = withCustomer(batch, given);
  const { workflow, account, input } = starting;
  const context = batch.nextContext();
  if (batch.accounts.isBlocked(account)) return blockedRefusal(account);
  const isClosed = batch.accounts.peek(account)?.status === 'closed';
  if (!isClosed && batch.instances.isRunning(account, workflow)) return alreadyRunning(starting);
  const instance = {
    id: context.cause,
    workflow,
    account,
    input,
    startedBy: origin.raisedBy,
    checked: approved,
  };
  const failure = takeTurn(batch, instance, context, null, (turn) => {
    if (customer) batch.customers.put(customer);
    turn.start();
  });
  if (failure) return failure;
  const data = JSON.stringify({ input, approved } satisfies InstanceData);
  return batch.addRoot({ kind: 'instance', account, data, workflow }, origin);
}

/** A continuation that has fallen due, or a human step with its answer. */
export function runStep(
  batch: Batch,
  event: Pick<DueEvent, 'root_id' | 'account' | 'step' | 'answer'>,
  context: EventContext,
): Failure {
  const { account, answer } = event;
  const running = batch.instances.get(account, event.root_id);
  const parked = running?.steps.find((each) => each.step === event.step);
  if (!running || !parked) throw new Error(`step ${event.step} of instance ${event.root_id} is not parked`);
  const [{ instance }, { step, data }] = [running, parked];
  const checked = instance.checked || answer?.outcome === 'approved';
  return takeTurn(batch, { ...instance, checked }, context, step, (turn) =>
    turn.resume({ name: stepName(step), step, data, answer }),
  );
}

/** What it does is an effect of `context`'s root, which is the cancellation's own. */
export function cancelInstance(
  batch: Batch,
  { instance, steps }: Running,
  context: EventContext,
  approved: boolean,
): Failure {
  const parked = steps.map(({ step, data }) => ({ name: stepName(step), step, data }));
  return takeTurn(batch, { ...instance, checked: approved || instance.checked }, context, null, (turn) =>
    turn.cancel(parked),
  );
}

function takeTurn(
  batch: Batch,
  instance: Instance,
  context: EventContext,
  step: string | null,
  take: (turn: WorkflowRunner) => void,
): Failure {
  const { effects } = batch.runner.draft;
  const mark = effects.mark();
  // Read first, since the turn cannot be undone by the time that it is noted.
  batch.instances.on(instance.account);
  const isPending = (): boolean => batch.accounts.peek(instance.account)?.status === 'pending';
  const work = (): void => {
    batch.waiting.check(instance.account, instance.account);
    const wasPending = isPending();
    let admit: (() => void) | undefined;
    const access: WorkflowAccess = {
      runner: batch.runner,
      approvals: batch.bank.approvals,
      peek: (name) => batch.accounts.peek(name),
      lastActive: (account) => batch.instances.lastActive(account, batch.changes.payments),
      dependantOf: (name) => batch.accounts.dependantOf(name, batch.bank.catalogue),
      checkHolder: (customer, needsKyc) =>
        batch.customers.checkHolders(
          customer === undefined ? [] : [customer],
          needsKyc && customerTerms(batch).require_kyc,
        ),
      setVerified(customer, verified) {
        // A check may outlast its customer.
        if (batch.customers.getEvenIfErased(customer).erased) return;
        batch.customers.put({ customer, verified });
        batch.runner.draft.announce(context, null, 'customer.checked', () => ({ customer, verified }));
      },
      open(opening) {
        const made = newAccount(batch, opening, context);
        admit = made.admit;
        return made.account;
      },
    };
    take(new WorkflowRunner(access, instance, context));
    admit?.();
    if (wasPending && !isPending()) batch.changes.approved.add(instance.account);
  };
  const failure = batch.customers.attempt(() => batch.attempt(step === null ? null : instance.id, work));
  if (!failure) batch.instances.note(instance, step, effects, mark);
  return failure;
}

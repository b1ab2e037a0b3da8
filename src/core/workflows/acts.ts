/** What an instance does in a batch: it starts, takes a step, or is cancelled. */

import { Refusal } from '../../values/errors.js';
import { findDependant } from '../../postgres/accounts/standing.js';
import type { DueEvent } from '../../postgres/events/continuations.js';
import type { Origin, Root } from '../../postgres/events/roots.js';
import type { Occasion } from '../runner/effects.js';
import { Fault } from '../runner/fault.js';
import { alreadyRunning, stepName, type Instance, type Starting } from '../runner/instance.js';
import { dependsOn } from '../runner/links.js';
import { DependantNotRead, WorkflowRunner, type Desk } from '../runner/workflow-runner.js';
import { newAccount, type Outcome } from '../batch/acts.js';
import type { Batch } from '../batch/batch.js';
import { blockedRefusal } from '../batch/accounts.js';
import { namesIn } from '../batch/turns.js';
import type { InstanceData, Running } from './instances.js';

type Failure = Refusal | Fault | undefined;

/** Reads ahead for instances on these accounts: those that run already, and those about to start. */
export async function prepareInstances(
  batch: Batch,
  accounts: readonly string[],
  starting: readonly Starting[] = [],
): Promise<void> {
  const names = [...accounts, ...starting.map(({ account }) => account)];
  if (names.length === 0) return;
  await batch.instances.load(names);
  const inputs = [...starting, ...batch.instances.all()].flatMap(({ input }) => namesIn(input));
  await batch.books.load([...names, ...inputs]);
  await batch.books.prepareOpenings(names.filter((name) => !batch.books.peek(name)));
}

/** Writes the root only if the workflow accepts. */
export async function startInstance(
  batch: Batch,
  starting: Starting,
  origin: Origin,
  approved: boolean,
): Promise<Outcome> {
  const { workflow, account, input } = starting;
  const { raisedBy, source } = origin;
  const occasion = batch.newOccasion();
  const { cause: id, at, ordinal } = occasion;
  if (batch.books.isBlocked(account)) return blockedRefusal(account);
  const isClosed = batch.books.peek(account)?.status === 'closed';
  if (!isClosed && batch.instances.isRunning(account, workflow)) return alreadyRunning(starting);
  const instance = { id, workflow, account, input, startedBy: raisedBy, checked: approved };
  const failure = await takeTurn(batch, instance, occasion, null, (turn) => turn.start());
  if (failure) return failure;
  const data = JSON.stringify({ input, approved } satisfies InstanceData);
  const root: Root = {
    id,
    kind: 'instance',
    at,
    ordinal,
    status: 'done',
    raisedBy,
    source,
    account,
    data,
    workflow,
  };
  batch.roots.push(root);
  return root;
}

/** A continuation that has fallen due, or a human step with its answer. */
export async function runStep(
  batch: Batch,
  event: Pick<DueEvent, 'root_id' | 'account' | 'step' | 'answer'>,
  occasion: Occasion,
): Promise<Failure> {
  const { account, answer } = event;
  const running = batch.instances.get(account, event.root_id);
  const parked = running?.steps.find((each) => each.step === event.step);
  if (!running || !parked) throw new Error(`step ${event.step} of instance ${event.root_id} was not read`);
  const [{ instance }, { step, data }] = [running, parked];
  const checked = instance.checked || answer?.outcome === 'approved';
  return takeTurn(batch, { ...instance, checked }, occasion, step, (turn) =>
    turn.resume({ name: stepName(step), step, data, answer }),
  );
}

/** What it does is an effect of `occasion`'s root, which is the cancellation's own. */
export function cancelInstance(
  batch: Batch,
  { instance, steps }: Running,
  occasion: Occasion,
  approved: boolean,
): Promise<Failure> {
  const parked = steps.map(({ step, data }) => ({ name: stepName(step), step, data }));
  return takeTurn(batch, { ...instance, checked: approved || instance.checked }, occasion, null, (turn) =>
    turn.cancel(parked),
  );
}

async function takeTurn(
  batch: Batch,
  instance: Instance,
  occasion: Occasion,
  step: string | null,
  take: (turn: WorkflowRunner) => void,
): Promise<Failure> {
  const { effects } = batch.runner.draft;
  const mark = effects.mark();
  let stored: string | null | undefined;
  const work = (): void => {
    batch.turns.check(instance.account, instance.account);
    let admit: (() => void) | undefined;
    const desk: Desk = {
      runner: batch.runner,
      approvals: batch.bank.approvals,
      peek: (name) => batch.books.peek(name),
      lastActive: (account) => batch.instances.lastActive(account, batch.payments),
      dependantOf(name) {
        if (stored === undefined) throw new DependantNotRead();
        // What this batch has opened or closed is not stored yet.
        const inHand = [
          stored === null ? null : batch.books.peek(stored),
          ...batch.books.opened.map(({ account }) => account),
        ];
        return inHand.find((each) => each && dependsOn(each, name))?.name ?? null;
      },
      open(opening) {
        const made = newAccount(batch, opening, occasion);
        admit = made.admit;
        return made.account;
      },
    };
    take(new WorkflowRunner(desk, instance, occasion));
    admit?.();
  };
  const cause = step === null ? null : instance.id;
  const failure = await batch.attempt(cause, work).catch(async (error: unknown) => {
    if (!(error instanceof DependantNotRead)) throw error;
    stored = await findDependant(batch.transaction, batch.bank, instance.account);
    return batch.attempt(cause, work);
  });
  if (!failure) batch.instances.note(instance, step, effects, mark);
  return failure;
}

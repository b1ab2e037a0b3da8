import { COMMANDS } from '../../core/commands/kinds.js';
import {
  listInstances,
  readInstance,
  type InstanceFilter,
  type InstanceView,
} from '../../postgres/history/instances.js';
import { InvalidInput } from '../../values/errors.js';
import { readTextOrNested } from '../../scenario/yaml.js';
import { readPairs } from '../arguments.js';
import type { BankOptions, SendOptions } from '../declare/options.js';
import { pageLines, show, tabulate, worded } from '../output.js';
import { send, stamp } from '../send.js';
import { withBank } from '../with-bank.js';

type Step = InstanceView['steps'][number];

export async function start(
  workflow: string,
  account: string,
  pairs: string[],
  options: SendOptions,
): Promise<void> {
  const input = readPairs(pairs, ['workflow', 'account'], readTextOrNested);
  await send(
    COMMANDS.instance,
    { workflow, account, ...input },
    options,
    (reply) => `Started instance ${worded(reply.cause_id)} of ${worded(reply.workflow)} on ${account}.`,
  );
}

export async function cancel(instance: number, options: SendOptions & { reason?: string }): Promise<void> {
  const input = { instance, reason: options.reason };
  await send(
    COMMANDS.cancellation,
    input,
    options,
    (reply) => `Cancelled instance ${instance} ${stamp(reply)}.`,
  );
}

export async function list(options: BankOptions & InstanceFilter): Promise<void> {
  const page = await withBank(options, (bank) => listInstances(bank, options));
  show(options, page, () =>
    pageLines(
      page,
      ['Id', 'Workflow', 'Account', 'Status', 'Started', 'Next'],
      ({ id, workflow, account, status, at, steps }) => [id, workflow, account, status, at, nextOf(steps)],
      'There are no instances.',
    ),
  );
}

export async function showOne(id: number, options: BankOptions): Promise<void> {
  const instance = await withBank(options, (bank) => readInstance(bank, id));
  if (!instance) throw new InvalidInput(`There is no instance ${id}. daybook workflow list shows them.`);
  const { workflow, account, status, at, started_by, input, steps } = instance;
  const rows = steps.map((step) => [step.step, step.status, step.at, personOf(step)]);
  show(options, instance, () => [
    `Instance ${id}: ${workflow} on ${account}, ${status}`,
    `Started ${at} by ${started_by}, with ${JSON.stringify(input)}`,
    ...(rows.length > 0 ? ['', ...tabulate(['Step', 'Status', 'At', 'Who'], rows)] : []),
  ]);
}

function nextOf(steps: readonly Step[]): string {
  const parked = steps.filter(({ status }) => status === 'pending' || status === 'waiting');
  return parked.map(({ step }) => step).join(', ');
}

function personOf({ answer, waiting_on }: Step): string {
  if (answer) return `${answer.outcome} by ${answer.by}`;
  return waiting_on === null ? '' : `put to ${waiting_on}`;
}

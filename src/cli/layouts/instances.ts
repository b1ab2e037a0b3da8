import type { InstanceView } from '../../postgres/history/instances.js';
import { tabulate } from '../output.js';

type Step = InstanceView['steps'][number];

export function instanceLines({
  id,
  workflow,
  account,
  status,
  at,
  started_by,
  input,
  steps,
}: InstanceView): string[] {
  const rows = steps.map((step) => [step.step, step.status, step.at, personOf(step)]);
  return [
    `Instance ${id}: ${workflow} on ${account}, ${status}`,
    `Started ${at} by ${started_by}, with ${JSON.stringify(input)}`,
    ...(rows.length > 0 ? ['', ...tabulate(['Step', 'Status', 'At', 'Who'], rows)] : []),
  ];
}

export function nextOf(steps: readonly Step[]): string {
  const parked = steps.filter(({ status }) => status === 'pending' || status === 'waiting');
  return parked.map(({ step }) => step).join(', ');
}

function personOf({ answer, waiting_on }: Step): string {
  if (answer) return `${answer.outcome} by ${answer.by}`;
  return waiting_on === null ? '' : `put to ${waiting_on}`;
}

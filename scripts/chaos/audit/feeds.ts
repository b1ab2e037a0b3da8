/** What the feeds gave during the faults is what happened: each thing once, and nothing that was rolled back. */

import { Follower, type FedChange } from '../follower.js';
import { dateOf } from '../model/calendar.js';
import { pence } from '../model/fraction.js';
import { CHANGES_TOLD, type Model } from '../model/model.js';
import { PATIENCE_MS, within } from '../rig/rig.js';
import type { Workload } from '../workload.js';
import { differences, type BankRecord } from './record.js';

export async function auditFeeds(
  { journal, postings, changes }: Workload,
  record: BankRecord,
  model: Model,
): Promise<string[]> {
  // A reader whose cursor was lost would never reach the end, and the journal has that problem already.
  if (journal.problems.some((problem) => problem.startsWith('feed: '))) return [];
  const afresh = new Follower<FedChange>(journal, '/changes');
  for (const follower of [postings, changes, afresh]) await within(PATIENCE_MS, () => follower.follow());
  const fed = postings.given.map(({ id, account, amount }) => [id, account, pence(amount)]);
  const posted = record.postings.map(({ id, account, amount }) => [id, account, amount]);
  const ofType = (types: RegExp): FedChange[] => changes.given.filter(({ type }) => types.test(type));
  const dated = ({ at, type }: FedChange): string =>
    `${dateOf(model.calendar.dayOf(Date.parse(at)))} ${type}`;
  const gates = record.gates.flatMap(({ id, intent }) => [
    `gate.opened ${id}`,
    ...(intent === null ? [] : [`gate.resolved ${id}`]),
  ]);
  const gatesGiven = ofType(/^gate\.(opened|resolved)/).map(({ type, data }) => `${type} ${data.gate}`);
  // The model has none of the accounts that `kyc` opens.
  const foreseen = ofType(CHANGES_TOLD).filter(({ account }) => !account?.startsWith('kyc-'));
  return [
    ...(String(fed) === String(posted) ? [] : ['feed: what it gave is not what is posted']),
    ...differences('changes', 'was given', changes.given.map(spelt), afresh.given.map(spelt)),
    ...differences('changes', 'was given', foreseen.map(dated), model.changes),
    ...differences('changes', 'was given', gatesGiven, gates),
  ];
}

function spelt(change: FedChange): string {
  return JSON.stringify(change);
}

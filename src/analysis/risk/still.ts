/** A snapshot with nothing ahead of it but its contracts. The pack measures today's book, at today's rates. */

import { rulebookOf } from '../../core/bank.js';
import type { AccountImage, ParkedImage } from '../../memory/image.js';
import type { Instant } from '../../values/calendar/day.js';
import { atRest } from '../projection/at-rest.js';
import type { Snapshot } from '../projection/snapshot.js';

/**
 * What is already due is done first. It then leaves out the publications, shared settings, payments, openings and
 * commands that are dated ahead; standing orders; and whatever a fork assumes of its customers and its balance sheet,
 * since the risk file says that. Nothing is then paid into a loan's linked account, which would run dry, so every loan
 * is repaid from outside the bank.
 */
export async function heldStill(whole: Snapshot): Promise<Snapshot> {
  const snapshot = await atRest(whole);
  const { now, shared, unfinished } = snapshot;
  const { behaviour: _behaviour, fork: _fork, ...simulation } = snapshot.bank.simulation;
  const bank = { ...snapshot.bank, simulation };
  const isPast = ({ at }: { readonly at: Instant }): boolean => at <= now;
  const [settings, publications] = [shared.settings.filter(isPast), shared.publications.filter(isPast)];
  const repaidFromOutside = (account: AccountImage): AccountImage =>
    (account.linkedAccount !== null || account.frozen) &&
    bank.catalogue.product(account.rules)?.link === 'collects'
      ? { ...account, linkedAccount: null, frozen: false }
      : account;
  return {
    ...snapshot,
    bank,
    rulebook: rulebookOf(bank, settings, publications),
    published: snapshot.published.filter(isPast),
    shared: { ...shared, settings, publications, roots: shared.roots.filter(isPast) },
    unfinished: { ...unfinished, parked: unfinished.parked.filter(isOfRules) },
    async *books() {
      for await (const { accounts, parked } of snapshot.books())
        yield { accounts: accounts.map(repaidFromOutside), parked: parked.filter(isOfRules) };
    },
  };
}

/** The steps that Daybook parks for itself have a space, which no rule's can. */
function isOfRules({ step, workflow }: ParkedImage): boolean {
  return workflow !== null || !step?.includes(' ');
}

/** How many changes to terms and rates `heldStill` leaves out. */
export function changesAhead({ now, shared, published }: Snapshot): number {
  return [...shared.settings, ...published].filter(({ at }) => at > now).length;
}

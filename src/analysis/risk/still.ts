/** A snapshot with nothing ahead of it but its contracts. The pack measures today's book, at today's rates. */

import { rulebookOf } from '../../core/bank.js';
import type { Instant } from '../../values/calendar/day.js';
import type { Snapshot } from '../projection/snapshot.js';

/** It leaves out the publications, shared settings, payments, openings and commands that are dated ahead. */
export function heldStill(snapshot: Snapshot): Snapshot {
  const { bank, now, shared } = snapshot;
  const isPast = ({ at }: { readonly at: Instant }): boolean => at <= now;
  const [settings, publications] = [shared.settings.filter(isPast), shared.publications.filter(isPast)];
  return {
    ...snapshot,
    rulebook: rulebookOf(bank, settings, publications),
    published: snapshot.published.filter(isPast),
    shared: { ...shared, settings, publications, roots: shared.roots.filter(isPast) },
    async *rows() {
      yield [];
    },
  };
}

/** How many changes to terms and rates `heldStill` leaves out. */
export function changesAhead({ now, shared, published }: Snapshot): number {
  return [...shared.settings, ...published].filter(({ at }) => at > now).length;
}

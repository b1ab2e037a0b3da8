import { LocalFleet } from '../../fleet/local-fleet.js';
import { stopSignal } from '../../fleet/process.js';
import { awaitStandstill } from '../../fleet/rest.js';
import { controlClock } from '../../postgres/timeline/control.js';
import type { DriveOptions } from '../drive.js';
import { clockLines } from '../layouts/table.js';
import { show } from '../output.js';
import { withBank } from '../with-bank.js';

export function step(options: DriveOptions): Promise<void> {
  return withBank(options, async (bank, banks) => {
    const fleet = options.workers > 0 ? new LocalFleet(banks, options.workers) : undefined;
    try {
      const signal = AbortSignal.any([stopSignal(), ...(fleet ? [fleet.failed] : [])]);
      await fleet?.coordinate(bank);
      await controlClock(bank, { kind: 'pause' });
      await awaitStandstill(bank, signal);
      const stepped = await controlClock(bank, { kind: 'step' });
      await awaitStandstill(bank, signal);
      show(options, { ...stepped, now: stepped.paused_at ?? stepped.now }, (view) => clockLines(view, bank));
    } finally {
      await fleet?.stop();
    }
  });
}

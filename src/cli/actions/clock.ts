import { LocalFleet } from '../../fleet/local-fleet.js';
import { stopSignal } from '../../fleet/process.js';
import { awaitStandstill } from '../../fleet/rest.js';
import { Pace } from '../../operations/clock.js';
import type { Bank } from '../../postgres/bank/bank.js';
import { controlClock, type ClockView, type Control } from '../../postgres/timeline/control.js';
import { readArgument } from '../arguments.js';
import type { BankOptions } from '../declare/options.js';
import type { DriveOptions } from '../drive.js';
import { show } from '../output.js';
import { withBank } from '../with-bank.js';

export const pause = (options: BankOptions): Promise<void> => control(options, { kind: 'pause' });

export const resume = (options: BankOptions): Promise<void> => control(options, { kind: 'resume' });

export function pace(given: string, options: BankOptions): Promise<void> {
  const seconds = readArgument('seconds', Pace, given === 'off' ? null : Number(given));
  return control(options, { kind: 'pace', seconds });
}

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
      report(options, bank, { ...stepped, now: stepped.paused_at ?? stepped.now });
    } finally {
      await fleet?.stop();
    }
  });
}

function control(options: BankOptions, change: Control): Promise<void> {
  return withBank(options, async (bank) => report(options, bank, await controlClock(bank, change)));
}

function report(options: BankOptions, { name }: Bank, view: ClockView): void {
  const { now, target, paused_at, seconds_per_day } = view;
  const paced = seconds_per_day === null ? '' : `, at ${seconds_per_day} s a day`;
  show(options, view, () => [
    `${name} is ${paused_at ? 'paused ' : ''}at ${now}. Its target is ${target}${paced}.`,
  ]);
}

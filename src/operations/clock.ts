import { z } from 'zod';
import { shown } from '../values/shown.js';
import { NOTHING } from './input.js';
import { action } from './operation.js';

const control = () => import('../postgres/timeline/control.js');

const PACES = 'must be from 0.001 to 86400 seconds';

/** Seconds on the wall for each simulated day. Null is as fast as the fleet can go. */
export const Pace = z.number(PACES).min(0.001, PACES).max(86_400, PACES).nullable();

const controlling = { permission: 'operate', reply: async () => (await control()).ClockView } as const;

function onClock(kind: 'pause' | 'resume' | 'step', summary: string, byHand?: string) {
  return action({
    ...controlling,
    summary,
    route: { path: `/clock/${kind}`, status: 202 },
    cli: { words: `clock ${kind}`, byHand },
    input: NOTHING,
    run: async ({ bank, key }) => (await control()).controlClock(bank, { kind }, key),
  });
}

const Advancing = z.object({ now: shown.instant, until: shown.instant });

export const CLOCK_OPERATIONS = {
  advance_clock: action({
    summary: 'Have the fleet run a simulated bank forward',
    permission: 'operate',
    route: { path: '/clock/advance', status: 202 },
    cli: { words: 'advance', byHand: 'It starts workers, and waits for the bank to get there' },
    input: (fields) => z.strictObject({ until: fields.instant() }),
    fields: { until: { label: 'Run until' } },
    reply: Advancing,
    async run({ bank, key }, { until }) {
      const { beginAdvance } = await import('../analysis/fork/advance.js');
      return Advancing.parse(await beginAdvance(bank, until, key));
    },
  }),
  pause_clock: onClock('pause', 'Stop a simulated clock at its instant'),
  resume_clock: onClock('resume', 'Let a paused clock go on to its target'),
  step_clock: onClock('step', 'Have the fleet run one event, and pause', 'It starts a worker, and waits'),
  pace_clock: action({
    ...controlling,
    summary: 'Give each simulated day at least this long on the wall',
    route: { path: '/clock/pace', status: 202 },
    cli: { words: 'clock pace', arguments: ['seconds_per_day'], forNull: 'off' },
    fields: { seconds_per_day: { label: 'Seconds a day', help: 'From 0.001 to 86400' } },
    input: z.strictObject({
      seconds_per_day: z
        .preprocess(
          (given: number | string | null) => (typeof given === 'string' ? Number(given) : given),
          Pace,
        )
        .describe('Null is as fast as the fleet can go'),
    }),
    run: async ({ bank, key }, { seconds_per_day: seconds }) =>
      (await control()).controlClock(bank, { kind: 'pace', seconds }, key),
  }),
};

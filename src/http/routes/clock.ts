import { z } from 'zod';
import { Pace } from '../../operations/clock.js';
import { ClockView, controlClock, type Control } from '../../postgres/timeline/control.js';
import { bankRoute, NOTHING, parsed, type Route } from '../route.js';

function controlRoute(kind: Control['kind'], summary: string, body: z.ZodType<Control>): Route {
  return bankRoute({
    name: `${kind}_clock`,
    method: 'post',
    path: `/clock/${kind}`,
    summary,
    permission: 'operate',
    body: () => body,
    replies: { 202: ClockView },
    async handle({ web, bank, body: given, key }) {
      const control = parsed(body, given);
      return { status: 202, body: await web.inTurn(() => controlClock(bank, control, key)) };
    },
  });
}

const bare = (kind: 'pause' | 'resume' | 'step'): z.ZodType<Control> => NOTHING.transform(() => ({ kind }));

export const CLOCK_ROUTES: readonly Route[] = [
  controlRoute('pause', 'Hold a simulated clock at its instant', bare('pause')),
  controlRoute('resume', 'Let a paused clock go on to its target', bare('resume')),
  controlRoute('step', 'Have the fleet run one event, and pause', bare('step')),
  controlRoute(
    'pace',
    'Give each simulated day at least this long on the wall; null for no limit',
    z
      .strictObject({
        seconds_per_day: z.preprocess((given) => (typeof given === 'string' ? Number(given) : given), Pace),
      })
      .transform(({ seconds_per_day: seconds }) => ({ kind: 'pace' as const, seconds })),
  ),
];

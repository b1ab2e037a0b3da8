import type { RiskPack } from '../../analysis/risk/pack.js';
import { isRiskFile } from '../../analysis/risk/spec.js';
import { addSchedule, changeSchedule, unknownSchedule } from '../../analysis/schedules/commands.js';
import { define } from '../../analysis/schedules/definition.js';
import {
  findSchedule,
  listSchedules,
  readRun,
  type RunResult,
  type Schedule,
  type ScheduleView,
} from '../../analysis/schedules/record.js';
import { tendSchedule } from '../../analysis/schedules/tend.js';
import { Timing } from '../../analysis/schedules/timing.js';
import type { Banks } from '../../postgres/banks/banks.js';
import { pause as wait } from '../../postgres/driver/pause.js';
import { readDocument } from '../../scenario/document.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import { checkOutputs, showComparison, type ComparisonOptions } from '../comparison.js';
import type { BankOptions } from '../declare/options.js';
import { BlockedBank, withFleet, type DriveOptions } from '../drive.js';
import { show, tabulate, tell } from '../output.js';
import { preparePack } from '../risk-pack.js';
import { senderOf } from '../send.js';
import { withRegistry } from '../with-bank.js';

interface AddOptions extends BankOptions {
  readonly cron: string;
  readonly timeZone?: string;
  readonly keep?: number;
}

const POLL_MS = 200;

export async function add(name: string, path: string, options: AddOptions): Promise<void> {
  const whole = await readDocument(path);
  const isWhatIf = 'variants' in whole.values || isRiskFile(whole.values);
  const { bank: named, scenario, ...values } = whole.values;
  if (!isWhatIf && options.bank !== undefined)
    throw new InvalidInput(
      `--bank names the bank that variants are of, and ${path} has no variants and no curve`,
    );
  if (isWhatIf && scenario && options.bank === undefined)
    throw new InvalidInput(
      `${whole.placeOf(['scenario'])}: a schedule's variants or risk pack are of a bank that exists. Name it with --bank`,
    );
  const added = await withRegistry(async (banks) => {
    const bank = isWhatIf ? (options.bank ?? named ?? (await banks.choose(undefined)).name) : undefined;
    const { cron, timeZone: time_zone, keep } = options;
    const timing = Timing.safeParse({ schedule: name, cron, time_zone, keep, bank });
    if (!timing.success) throw InvalidInput.of(timing.error.issues);
    const definition = await define(banks, timing.data, isWhatIf ? { ...whole, values } : whole);
    return addSchedule(banks, definition, senderOf({}));
  });
  show(options, added, describe);
}

export async function list(options: BankOptions): Promise<void> {
  const schedules = await withRegistry(({ host }) => listSchedules(host.database.pool));
  show(options, schedules, () =>
    schedules.length === 0
      ? ['There is no schedule. Make one with: daybook schedule add NAME FILE --cron CRON']
      : schedules.flatMap((each, index) => [...(index > 0 ? [''] : []), ...describe(each)]),
  );
}

/** Joins a run that is under way, so that the same command resumes one that was stopped. */
export async function run(name: string, options: ComparisonOptions & DriveOptions): Promise<void> {
  await checkOutputs(options);
  await withSchedule(name, async (banks, schedule) => {
    const { pool } = banks.host.database;
    await changeSchedule(banks, name, 'run', senderOf({})).catch((error: unknown) => {
      if (!(error instanceof Refusal && error.code === 'run_under_way')) throw error;
      tell('A run is under way. Waiting for that one.');
    });
    const number = (await listSchedules(pool, schedule.id))[0]?.runs[0]?.number ?? 0;
    const result = await withFleet(banks, options, async (runAll) => {
      for (; ; await wait(POLL_MS)) {
        const awaited = await tendSchedule(banks, schedule.id);
        // The run's own record is to say that it failed.
        if (awaited.length > 0) await runAll(awaited).catch(unlessBlocked);
        const latest = await readRun(pool, schedule, number);
        if (latest?.status !== 'running') return latest;
      }
    });
    await showResult(name, result, options);
  });
}

export async function showRun(name: string, options: ComparisonOptions & { run?: number }): Promise<void> {
  await checkOutputs(options);
  const result = await withSchedule(name, ({ host }, schedule) =>
    readRun(host.database.pool, schedule, options.run),
  );
  await showResult(name, result, options);
}

export const pause = (name: string, options: BankOptions): Promise<void> => change(name, 'pause', options);

export const resume = (name: string, options: BankOptions): Promise<void> => change(name, 'resume', options);

export function remove(name: string, options: BankOptions): Promise<void> {
  return withSchedule(name, async (banks, { id }) => {
    await changeSchedule(banks, name, 'remove', senderOf({}));
    await tendSchedule(banks, id);
    show(options, { removed: name }, () => [`Removed ${name}, with its runs and their results.`]);
  });
}

async function change(name: string, verb: 'pause' | 'resume', options: BankOptions): Promise<void> {
  show(
    options,
    await withSchedule(name, (banks) => changeSchedule(banks, name, verb, senderOf({}))),
    describe,
  );
}

function withSchedule<T>(name: string, use: (banks: Banks, schedule: Schedule) => Promise<T>): Promise<T> {
  return withRegistry(async (banks) => {
    const schedule = await findSchedule(banks.host.database.pool, name);
    if (!schedule) throw new InvalidInput(unknownSchedule(name).message);
    return use(banks, schedule);
  });
}

function unlessBlocked(error: unknown): void {
  if (!(error instanceof BlockedBank)) throw error;
}

async function showResult(name: string, result: RunResult | null, options: ComparisonOptions): Promise<void> {
  if (!result)
    throw new InvalidInput(`${name} has no such run. daybook schedule list shows those that are kept.`);
  const { number, comparison, pack, error } = result;
  if (pack) return showPack(pack, options);
  if (!comparison)
    throw new Error(`Run ${number} of ${name} ${error === null ? 'is under way.' : `failed: ${error}`}`);
  return showComparison(comparison, options);
}

/** The other formats are of its cases' comparison, which `what-ifs show` gives. */
async function showPack(pack: RiskPack, { format, json, output, monthly }: ComparisonOptions): Promise<void> {
  if (monthly || !['table', 'json'].includes(format))
    throw new InvalidInput('A risk pack prints as a table or as JSON. For a file, add --output');
  await (
    await preparePack({ json: json || format === 'json', output })
  )(pack);
}

function describe({ schedule, bank, cron, time_zone, keep, next_at, skipped, runs }: ScheduleView): string[] {
  const rows = runs.map((each) => [
    each.number,
    each.status,
    each.started_at,
    each.ended_at,
    each.started_by ?? 'cron',
    each.error ?? each.banks.join(', '),
  ]);
  return [
    `${schedule} ${bank === null ? 'runs a scenario' : `runs on ${bank}`} at "${cron}" in ${time_zone}, and keeps ${keep}. ` +
      (next_at === null ? 'It is paused.' : `It fires next at ${next_at}.`),
    ...(skipped > 0 ? [`Firings skipped because a run was under way: ${skipped}.`] : []),
    ...(rows.length > 0
      ? tabulate(['Run', 'Status', 'Started', 'Ended', 'By', 'Banks, or the error'], rows)
      : []),
  ];
}

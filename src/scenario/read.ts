/** A scenario, read into the blueprint of a bank. */

import { parse } from 'node:path';
import type { Blueprint, CommandRow, InstanceRow, OpeningRow, PaymentRow } from '../core/blueprint.js';
import { MAX_NAME_LENGTH } from '../values/names.js';
import type { Staff } from '../core/workflows/staff.js';
import type { Catalogue } from '../rules/catalogue.js';
import type { Parameters } from '../rules/parameters/parameters.js';
import { Findings } from './files/findings.js';
import { generatedOpenings } from './generator/accounts.js';
import { generatedPayments } from './generator/payments.js';
import type { Plan } from './generator/plan.js';
import { Accounts } from './accounts.js';
import { readCommands } from './commands.js';
import { readDocument, rejectUnknownKeys, type Document } from './document.js';
import { andThen, eagerly, ready, through, type Eager, type Steps, type Stream } from './eager.js';
import { contentOf, fingerprintOf, withPlainFigures } from './fingerprint.js';
import { FRAME_KEYS, readFrame, type Frame } from './frame.js';
import { readPlan } from './generate.js';
import { withHolidays } from './holidays.js';
import { readMarket } from './market.js';
import { offerOf } from './own-terms.js';
import { readPayments } from './payments.js';
import { readSettings } from './settings.js';
import { inChunks, sourceAt, type Reading, type Source } from './sources.js';
import { readStaff } from './staff.js';
import { checkStarts, type Start } from './starting-balances.js';
import { parametersOf, readDefinitions, reportProblems, settingsFrom, type GivenTerms } from './terms.js';
import { readInstances } from './workflows.js';

const KEYS = [
  ...FRAME_KEYS,
  'market',
  'policy',
  'treasury',
  'ledger_accounts',
  'holidays',
  'products',
  'accounts',
  'payments',
  'settings',
  'generate',
  'workflows',
  'staff',
  'commands',
];

/** Throws `InvalidInput`. The accounts and payments are not read until the blueprint is asked for them. */
export async function readScenario(path: string, catalogue: Catalogue): Promise<Blueprint> {
  return soundBlueprint(await readDocument(path), nameFrom(path), catalogue);
}

export function nameFrom(path: string): string {
  return Array.from(parse(path).name)
    .slice(0, MAX_NAME_LENGTH / 2)
    .join('');
}

/** There is nothing to wait for, here or in its rows, unless the document names a file. */
export function soundBlueprint(
  document: Document,
  name: string,
  catalogue: Catalogue,
): Eager<DraftBlueprint> {
  const findings = new Findings();
  return andThen(draftBlueprint({ document, findings, catalogue }, name), (blueprint) => {
    findings.throwIfFailed();
    return blueprint;
  });
}

/** The parts of a scenario that its rows are read against. */
interface Parts {
  readonly frame: Frame;
  readonly reading: Reading;
  readonly terms: GivenTerms;
  readonly parameters: Parameters | undefined;
  readonly accounts: Source;
  readonly payments: Source;
  readonly plan: Plan | undefined;
  readonly instances: readonly InstanceRow[];
  readonly commands: readonly CommandRow[];
  readonly staff: Staff;
}

export interface DraftBlueprint extends Blueprint {
  /** As the new bank will derive them. Absent where the products are in error. */
  readonly parameters: Parameters | undefined;
  /** The rows that may be in error. Generated ones may be millions, so it makes only those that another row needs. */
  rowsToCheck(): Stream<readonly unknown[]>[];
}

type Context = Pick<Reading, 'document' | 'findings' | 'catalogue'>;

/** Leaves errors in the findings for as long as it can go on, so that a check can read the rows as well. */
export function draftBlueprint(context: Context, defaultName: string): Eager<DraftBlueprint> {
  return eagerly(readSections(context, defaultName));
}

function* readSections(context: Context, defaultName: string): Steps<DraftBlueprint> {
  const { document, findings } = context;
  rejectUnknownKeys(document, KEYS, findings);
  const frame = readFrame(context, defaultName);
  const defined = readDefinitions(context);
  if (!frame || !defined) throw findings.failure();
  const { calendar, currency } = frame;
  const reading = { ...context, calendar, currency };
  const start = calendar.startOf(frame.start);
  const definitions = yield* ready(withHolidays(reading, defined));

  const errorsBefore = findings.errors;
  const publications = yield* readMarket(reading);
  const marketIsSound = findings.errors === errorsBefore;
  const given = yield* ready(readSettings(reading, 'required'));
  const terms = { start, definitions, publications, settings: settingsFrom(start, given) };
  const derived = parametersOf(reading, terms);
  const problems = reportProblems(reading, derived, terms, marketIsSound);
  const parameters = problems === 0 ? derived : undefined;

  const accounts = yield* ready(sourceAt(reading, ['accounts'], document.values.accounts));
  const payments = yield* ready(sourceAt(reading, ['payments'], document.values.payments));
  const plan = yield* readPlan(reading, {
    start: frame.start,
    until: calendar.dayOf((frame.end ?? Date.now()) - 1) + 1,
    products: Object.keys(definitions.products),
    parameters,
    accounts,
    openings: () => new Accounts(reading, terms, parameters).read(accounts),
  });
  const instances = yield* ready(readInstances(reading, start));
  const [commands, staff] = [readCommands(reading, start), readStaff(reading, frame.clock)];
  const rows = { accounts, payments, plan, instances, commands };
  return yield* blueprintOf({ frame, reading, terms, parameters, staff, ...rows });
}

function* blueprintOf(parts: Parts): Steps<DraftBlueprint> {
  const { frame, reading, terms, accounts, payments, plan, instances, commands, staff } = parts;
  const { definitions, publications } = terms;
  const settings = terms.settings.map(({ row: _row, ...setting }) => setting);
  const { currency, calendar, clock, start, end, seed, approvals } = frame;
  const { values } = reading.document;
  const fingerprint = fingerprintOf({
    // A start that is left to be today must not make tomorrow's reading another scenario.
    frame: [currency.code, calendar.timeZone, clock, values.start ? start : null, end, seed, approvals],
    ...((values.retain_years ?? values.require_kyc) !== undefined && {
      customers: [frame.retainYears, frame.requiresKyc],
    }),
    definitions: withPlainFigures(definitions),
    publications,
    settings: settings.map((each) => ({
      ...each,
      at: each.at === terms.start ? null : each.at,
      value: withPlainFigures(each.value),
    })),
    accounts: yield* ready(contentOf(accounts)),
    payments: yield* ready(contentOf(payments)),
    generate: plan && [plan.groups, plan.payments_per_day],
    instances: instances.map((each) => ({ ...each, input: withPlainFigures(each.input) })),
    // With none there is no key, so that a bank from before there were any still knows its scenario.
    ...(commands.length > 0 && {
      commands: commands.map((each) => ({ ...each, input: withPlainFigures(each.input) })),
    }),
    staff,
  });
  return {
    ...frame,
    definitions,
    publications,
    settings,
    instances,
    commands,
    simulation: { ...(plan && { generate: plan }), ...(staff.length > 0 && { staff }) },
    fingerprint,
    parameters: parts.parameters,
    notes: reading.findings.notes,
    openings: () => openingsOf(parts),
    payments: () => paymentsOf(parts),
    rowsToCheck: () => [openingsOf(parts, 'needed'), paymentsOf({ ...parts, plan: undefined })],
  };
}

/** Each pass over the rows has errors of its own. */
function afresh(reading: Reading): Reading {
  return { ...reading, findings: new Findings(reading.findings.notes) };
}

function openingsOf(parts: Parts, generates: 'all' | 'needed' = 'all'): Stream<readonly OpeningRow[]> {
  const { frame, terms, parameters, plan } = parts;
  const reading = afresh(parts.reading);
  const accounts = new Accounts(reading, terms, parameters);
  return through(accounts.read(parts.accounts), untilFailed(reading), function* () {
    const isWanted = plan && (generates === 'all' || accounts.awaits(plan.prefix));
    for (const rows of isWanted ? inChunks(generatedOpenings(plan, frame.seed, frame.calendar)) : []) {
      for (const row of rows) accounts.admit(row);
      if (!reading.findings.failed) yield rows;
    }
    accounts.finish();
    reading.findings.throwIfFailed();
  });
}

function paymentsOf(parts: Parts): Stream<readonly PaymentRow[]> {
  const { frame, terms, plan } = parts;
  const reading = afresh(parts.reading);
  const generated = (): Iterable<PaymentRow[]> => {
    reading.findings.throwIfFailed();
    return plan ? inChunks(generatedPayments(plan, frame.seed, frame.calendar, plan.start, plan.until)) : [];
  };
  const starts = new Map<string, Start>();
  const given = readPayments(reading, parts.payments, terms.start, starts);
  if ('list' in parts.payments) return through(given, untilFailed(reading), generated);
  return (async function* () {
    yield* through(given, untilFailed(reading), () => []);
    if (starts.size > 0) {
      const { parameters } = parts;
      const openings = new Accounts(afresh(reading), terms, parameters).read(parts.accounts);
      const isLoan = ({ product, at }: OpeningRow): boolean =>
        parameters !== undefined && offerOf(parameters, product, at)?.role === 'loan';
      await checkStarts(reading, starts, openings, isLoan);
    }
    yield* generated();
  })();
}

/** After an error, the rest is read only for its errors. */
function untilFailed({ findings }: Reading): <Chunk>(rows: Chunk) => Chunk[] {
  return (rows) => (findings.failed ? [] : [rows]);
}

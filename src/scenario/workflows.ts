/** The `workflows` section: instances that start at stated instants. */

import type { InstanceRow } from '../core/blueprint.js';
import { parseAccountId } from '../values/names.js';
import { inputSchema, subjectWithoutAccount, workflowNamed } from '../core/runner/instance.js';
import type { Instant } from '../values/calendar/day.js';
import { versionName } from '../rules/product.js';
import type { Eager } from './eager.js';
import type { CellKind, Layout, Row } from './files/rows.js';
import { DATED_HEADERS } from './files/vocabulary.js';
import { kindsOfParameters, parameterIn } from './parameters.js';
import { needs, readAllRows, sourceAt, type Reading } from './sources.js';

const MAX_INSTANCES = 1_000_000;

export function readInstances(reading: Reading, start: Instant): Eager<InstanceRow[]> {
  const { document, catalogue, currency } = reading;
  const kinds = kindsOfParameters(catalogue.all('workflow'), currency);
  const layout: Layout = {
    fields: new Map<string, CellKind>([['at', 'date'], ['workflow', 'word'], ['account', 'text'], ...kinds]),
    headers: DATED_HEADERS,
    lacks: needs('at', 'workflow', 'account'),
  };
  const source = sourceAt(reading, ['workflows'], document.values.workflows);
  return readAllRows(reading, source, layout, MAX_INSTANCES, (row) => instanceIn(row, reading, kinds, start));
}

function instanceIn(
  row: Row,
  { calendar, catalogue, currency }: Reading,
  kinds: ReadonlyMap<string, CellKind>,
  start: Instant,
): InstanceRow | undefined {
  const at = row.required('at', (text) => calendar.parseInstant(text));
  if (at !== undefined && at < start) row.reject('at', 'is before the start');
  const workflow = row.required('workflow', (name) => workflowNamed(catalogue, name));
  const given = [...kinds].flatMap(([key, kind]) => {
    const value = row.has(key) ? (parameterIn(row, key, kind) ?? null) : null;
    return value === null ? [] : [[key, value] as const];
  });
  const input = Object.fromEntries(given);
  const subject = workflow && subjectWithoutAccount(workflow.name, input);
  const account = subject
    ? (row.optional('account', parseAccountId) ?? subject)
    : row.required('account', parseAccountId);
  if (at === undefined || !workflow || account === undefined || row.bad) return undefined;
  for (const issue of inputSchema(workflow, currency).safeParse(input).error?.issues ?? []) {
    if (issue.code !== 'unrecognized_keys') row.reject(String(issue.path[0] ?? 'workflow'), issue.message);
    else for (const key of issue.keys) row.reject(key, `is not an input of ${workflow.name}`);
  }
  return { at, workflow: versionName(workflow), account, input };
}

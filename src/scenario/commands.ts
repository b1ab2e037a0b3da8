/** The `commands` section: any of the bank's commands, each at a stated instant. */

import { z } from 'zod';
import type { CommandRow } from '../core/blueprint.js';
import { fieldsOf, type CommandKind } from '../core/commands/command.js';
import { COMMAND_WORDS } from '../core/commands/kinds.js';
import { instantIn } from '../rules/kinds.js';
import type { Instant } from '../values/calendar/day.js';
import { entryOf } from '../values/collections.js';
import { anyText, readWith } from '../values/fields.js';
import type { Json } from '../values/json.js';
import { subjectName } from '../values/names.js';
import { section, valueAs } from './document.js';
import type { Reading } from './sources.js';

const MAX_COMMANDS = 250_000;

const LIST = z.array(z.unknown()).max(MAX_COMMANDS, `has more than the limit of ${MAX_COMMANDS}`).default([]);

/** A row's `at` is when its command is given, so the command's own `at` has this name. */
const EFFECTIVE_AT = 'effective_at';

interface Given {
  readonly at: Instant;
  readonly command: CommandKind;
  readonly as?: string | undefined;
  readonly [field: string]: unknown;
}

/** In the order of the file. Rows in error are reported, and left out. */
export function readCommands(reading: Reading, start: Instant): CommandRow[] {
  const { document, findings, calendar } = reading;
  const head = z.looseObject({
    at: instantIn(calendar).refine((at) => at >= start, 'is before the start'),
    command: readWith(commandCalled),
    as: subjectName.optional(),
  });
  const list = section(reading, ['commands'], LIST) ?? [];
  const rows = list.map((_, index) => section<Given>(reading, ['commands', index], head));

  const named = new Map<string, number>();
  for (const [index, row] of rows.entries()) {
    if (row?.as === undefined) continue;
    if (!named.has(row.as)) named.set(row.as, index);
    else findings.error(document.placeOf(['commands', index, 'as']), `"${row.as}" already names a command`);
  }

  const [fields, schemas] = [fieldsOf(reading), new Map<CommandKind, z.ZodType>()];
  return rows.flatMap((row, index) => {
    if (!row) return [];
    const { at, command, as: _name, [EFFECTIVE_AT]: effective, ...rest } = row;
    const input = { ...rest, ...(effective !== undefined && { at: effective }) } as Record<string, Json>;
    const earlier: Record<string, number> = {};
    for (const field of command.idFields.filter((each) => Object.hasOwn(input, each))) {
      const name = section(reading, ['commands', index, field], anyText);
      const other = named.get(name ?? '') ?? -1;
      const runsBefore = ((rows[other]?.at ?? Infinity) - at || other - index) < 0;
      // A row that could not be read may well have the name.
      if (name !== undefined && !runsBefore && (other >= 0 || !rows.includes(undefined)))
        findings.error(document.placeOf(['commands', index, field]), `no earlier command has "as: ${name}"`);
      earlier[field] = runsBefore ? other + 1 : 1;
      delete input[field];
    }
    const placeOf = ([field = '', ...within]: readonly PropertyKey[]): string =>
      document.placeOf([
        'commands',
        index,
        ...(field ? [field === 'at' ? EFFECTIVE_AT : field] : []),
        ...within,
      ]);
    // The ids are not known until it runs, so the rows' numbers stand in for them.
    const schema = entryOf(schemas, command, () => command.schema(fields));
    valueAs(schema, { ...input, ...earlier }, findings, placeOf);
    return [{ at, command: command.kind, input, earlier }];
  });
}

function commandCalled(word: string): CommandKind {
  const command = COMMAND_WORDS.get(word);
  if (command) return command;
  const verbs = new Set([...COMMAND_WORDS.values()].map(({ verb }) => verb));
  throw new RangeError(`"${word}" is not a command; there are ${[...verbs].join(', ')}`);
}

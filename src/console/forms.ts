/** The form of an operation: its boxes, their labels, who may send it and what it does all follow from the declaration. */

import { inputFields, type InputField } from '../operations/input.js';
import { isWaiting, perform, type Operation } from '../operations/operation.js';
import { readValue } from '../scenario/yaml.js';
import { InvalidInput } from '../values/errors.js';
import type { Json, Values } from '../values/json.js';
import type { Action, Form, Submission, View } from './page.js';

/** A box that may be left empty only if another is ticked, since an empty one may be a slip. */
interface Alternative {
  readonly field: string;
  readonly tick: string;
  readonly label: string;
  /** What the field is then. By default it is left out. */
  readonly gives?: null;
}

interface Placing {
  /** With a button's words, it gets a card at the foot of the page. Without, the page's template places it. */
  readonly button?: string;
  /** Whether that card is shown, to someone who may send it. */
  readonly isOffered?: (view: View) => boolean;
  /** The field that the page's own subject fills, and the name that the subject has in the page's address. */
  readonly about?: readonly [field: string, asked: string];
  /** The fields that have no box here. */
  readonly without?: readonly string[];
  readonly orElse?: Alternative;
  /** For the fields that are read in a way of their own. */
  readonly reads?: (form: Form) => Readonly<Record<string, Json | undefined>>;
}

/** One box, as `parts/operation` draws it. */
export interface Box extends InputField {
  readonly look: 'text' | 'date' | 'figure' | 'tick';
}

/** How a form is drawn. */
export interface Drawing {
  readonly operation: Operation;
  readonly boxes: readonly Box[];
  readonly button?: string | undefined;
  readonly isOffered?: ((view: View) => boolean) | undefined;
}

const LOOKS: Readonly<Record<string, Box['look']>> = {
  at: 'date',
  until: 'date',
  amount: 'figure',
  rate: 'figure',
  seconds_per_day: 'figure',
};

export function formOf(operation: Operation, placing: Placing = {}): Action {
  const { button, isOffered, about, without = [], orElse } = placing;
  const fields = inputFields(operation).filter(({ name }) => name !== about?.[0] && !without.includes(name));
  return {
    permission: operation.permission,
    drawing: { operation, button, isOffered, boxes: fields.flatMap((field) => boxesOf(field, orElse)) },
    async run(submission) {
      const { web, caller, bank, key, to } = submission;
      const call = { runtime: web, caller, bank, key };
      const reply = await perform(operation, call, inputOf(submission, fields, placing));
      if (isWaiting(operation, reply)) return to.gate(reply.gate.id);
      return operation.kind === 'command' ? to.event((reply as { cause_id: number }).cause_id) : undefined;
    },
  };
}

function boxesOf(field: InputField, orElse: Alternative | undefined): Box[] {
  const box: Box = { ...field, look: field.type === 'flag' ? 'tick' : (LOOKS[field.name] ?? 'text') };
  if (field.name !== orElse?.field) return [box];
  const optional = { ...box, isRequired: false, description: undefined };
  return [optional, { ...optional, name: orElse.tick, label: orElse.label, look: 'tick' }];
}

function inputOf(
  { form, asked }: Submission,
  fields: readonly InputField[],
  { about, orElse, reads }: Placing,
): Values {
  const own = reads?.(form) ?? {};
  const input: Record<string, unknown> = { ...form, ...own };
  for (const { name, type } of fields) {
    const text = form[name];
    if (text === undefined || name in own) continue;
    if (type === 'flag') input[name] = true;
    else if (type !== 'text') input[name] = readValue(name, text);
  }
  if (orElse) {
    const { field, tick, label, gives } = orElse;
    if ((form[tick] === undefined) === (form[field] === undefined))
      throw new InvalidInput(`${field}: name an account, or else tick "${label}"`);
    Object.assign(input, { [field]: form[field] ?? gives, [tick]: undefined });
  }
  if (about) input[about[0]] = (asked as Values)[about[1]];
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== undefined)) as Values;
}

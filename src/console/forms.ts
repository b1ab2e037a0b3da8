/** The form of an operation: its boxes, their labels, who may send it and what it does all follow from the declaration. */

import { inputFields, type InputField } from '../operations/input.js';
import { isService, isWaiting, perform, type Operation } from '../operations/operation.js';
import { readTrialRun } from '../postgres/batch/trial-run.js';
import { InvalidInput, Refusal } from '../values/errors.js';
import type { Json, Values } from '../values/json.js';
import type { Action, Form, Preview, Submission, View } from './page.js';
import { readTyped } from './typed.js';

/** A box that may be left empty only if another is ticked, since an empty one may be a slip. */
export interface Alternative {
  readonly field: string;
  readonly tick: string;
  readonly label: string;
  /** What the field is then. By default it is left out. */
  readonly gives?: null;
  /** The field that makes this a choice, once it is filled in. By default it always is one. */
  readonly given?: string;
}

export const OUTSIDE = { tick: 'outside', label: 'Outside the bank' };

interface Placing {
  /** With a button's words, it gets a card at the foot of the page. Without, the page's template places it. */
  readonly button?: string;
  /** That card's. By default, the first sentence of the operation's summary. */
  readonly heading?: string;
  /** By box, what leaving it empty means. */
  readonly blanks?: Readonly<Record<string, string>>;
  /** Whether that card is shown, to someone who may send it. */
  readonly isOffered?: (view: View) => boolean;
  /** The field that the page's own subject fills, and the name that the subject has in the page's address. */
  readonly about?: readonly [field: string, asked: string];
  /** The fields that have no box here. */
  readonly without?: readonly string[];
  readonly orElse?: Alternative;
  /** For the fields that are read in a way of their own. */
  readonly reads?: (form: Form, submission: Submission) => Readonly<Record<string, Json | undefined>>;
  /** What its Preview button shows, or false for no button. By default a command has one, which shows its trial run. */
  readonly preview?: false | ((submission: Submission, input: Values) => Promise<Preview>);
  /** Where to go once it is done. By default, to a command's event, or else back to the page. */
  readonly next?: (submission: Submission, reply: Values) => string | undefined;
}

/** One box, as `parts/box` draws it. */
export interface Box extends InputField {
  readonly look: 'text' | 'date' | 'figure' | 'tick';
}

/** How a form is drawn. */
export interface Drawing {
  readonly operation: Operation;
  readonly boxes: readonly Box[];
  readonly heading: string;
  readonly blanks?: Placing['blanks'] | undefined;
  readonly button?: string | undefined;
  readonly isOffered?: ((view: View) => boolean) | undefined;
}

const LOOKS = { amount: 'figure', rate: 'figure', number: 'figure', date: 'date', instant: 'date' } as const;

export function formOf(operation: Operation, placing: Placing = {}): Action {
  const { button, isOffered, about, without = [], orElse, next = toItsEvent(operation) } = placing;
  const { heading = operation.summary.replaceAll('`', '').replace(/\. .*/, '') } = placing;
  const { preview = trialOf(operation) } = placing;
  const fields = inputFields(operation).filter(({ name }) => name !== about?.[0] && !without.includes(name));
  return {
    permission: operation.permission,
    drawing: {
      operation,
      heading,
      blanks: placing.blanks,
      button,
      isOffered,
      boxes: fields.flatMap((field) => boxesOf(field, orElse)),
    },
    async run(submission) {
      const { web, caller, bank, key, to } = submission;
      const call = { runtime: web, caller, bank, key };
      const reply = await perform(operation, call, inputOf(submission, fields, placing));
      return isWaiting(operation, reply) ? to.gate(reply.gate.id) : next(submission, reply as Values);
    },
    ...(preview && {
      preview: async (submission) => preview(submission, inputOf(submission, fields, placing)),
    }),
  };
}

function toItsEvent({ kind }: Operation): NonNullable<Placing['next']> {
  return ({ to }, { cause_id }) =>
    kind === 'command' && typeof cause_id === 'number' ? to.event(cause_id) : undefined;
}

function trialOf({ command }: Operation): Placing['preview'] {
  if (!command) return false;
  return async ({ web, caller, bank }, input) => {
    const sender = {
      raisedBy: caller.person,
      source: null,
      approved: false,
      isService: isService(caller),
      isScheme: caller.role === 'scheme',
    };
    const trial = await web.inTurn(() => readTrialRun(bank, command.read(bank, input), sender));
    // One that waits for approval needs its funds only by then.
    if (trial.shortfall !== null && !trial.waits) throw new Refusal('insufficient_funds', trial.shortfall);
    return { part: '/parts/trial-run', trial };
  };
}

/** For a page that draws a form of its own. */
export function boxesFor(operation: Operation): Box[] {
  return inputFields(operation).flatMap((field) => boxesOf(field, undefined));
}

/** The account that was named, or what the tick stands for. Throws InvalidInput for both, or neither. */
export function chosen(
  form: Form,
  { field, tick, label, gives, given }: Alternative,
): string | null | undefined {
  const isChoice = given === undefined || form[given] !== undefined || form[tick] !== undefined;
  if (isChoice && (form[tick] === undefined) === (form[field] === undefined))
    throw new InvalidInput(`${field}: name an account, or else tick "${label}"`);
  return form[field] ?? gives;
}

function boxesOf(field: InputField, orElse: Alternative | undefined): Box[] {
  const box: Box = {
    ...field,
    look: field.type === 'flag' ? 'tick' : field.format ? LOOKS[field.format] : 'text',
  };
  if (field.name !== orElse?.field) return [box];
  const optional = { ...box, isRequired: false, description: undefined };
  return [optional, { ...optional, name: orElse.tick, label: orElse.label, look: 'tick' }];
}

function inputOf(
  submission: Submission,
  fields: readonly InputField[],
  { about, orElse, reads }: Placing,
): Values {
  const { form, asked, bank } = submission;
  const own = reads?.(form, submission) ?? {};
  const usual = fields.filter(({ name }) => !(name in own));
  const input: Record<string, unknown> = { ...form, ...readTyped(form, usual, bank.currency), ...own };
  if (orElse) Object.assign(input, { [orElse.field]: chosen(form, orElse), [orElse.tick]: undefined });
  if (about) input[about[0]] = (asked as Values)[about[1]];
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== undefined)) as Values;
}

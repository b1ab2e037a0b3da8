/** A form that comes back to its sender: refused, previewed, or kept while they signed in. */

import type { Problem } from '../http/problem.js';
import { capital, words, type Words } from '../operations/wording/figures.js';
import type { Form, Preview } from './page.js';

export type Answer =
  | { readonly problem: Problem }
  | { readonly preview: Preview }
  /** It came from a session that had ended, so it was not acted on. */
  | { readonly isKept: true };

interface Labelled {
  readonly name: string;
  readonly label: string;
}

/** What one form on a page shows of it. */
export interface Returned {
  readonly typed: Form;
  /** By field: what is wrong with it. */
  readonly faults: Readonly<Record<string, string>>;
  /** The reasons for a refusal that belong to no one field. Undefined unless it was refused. */
  readonly reasons?: readonly string[];
  readonly preview?: Preview;
  readonly isKept?: boolean;
}

/** The fields that a refusal is about, the likeliest first. */
const FIELDS_BY_CODE: Readonly<Record<string, readonly string[]>> = {
  allowance_exceeded: ['amount'],
  balance_limit: ['amount'],
  below_captured: ['amount'],
  exceeds_payment: ['amount'],
  insufficient_funds: ['amount'],
  invalid_amount: ['amount'],
  more_than_owed: ['amount'],
  account_exists: ['account'],
  bank_exists: ['name'],
  in_the_past: ['at', 'until'],
  too_far_back: ['value_date'],
  link_not_allowed: ['linked_account'],
  payee_required: ['to'],
  same_account: ['to', 'linked_account'],
  unknown_ledger_account: ['ledger_account'],
};

/** Such as `products.saver.rate: is required`. */
const PLACED = /^([^\s:]+): (.*)$/s;

const PREDICATE = /^(?:is|must|has|cannot|does|needs) /;

export class Sent {
  readonly form: Form;
  /** Whether a form on the page has shown it. If none does, the layout must. */
  isShown = false;
  readonly #answer: Answer;
  readonly #said: Words;

  constructor(form: Form, answer: Answer, said: Words) {
    this.form = form;
    this.#answer = answer;
    this.#said = said;
  }

  /** A kept form may have been sent before with an unknown outcome, so it stays the same copy. */
  get copy(): string | undefined {
    return 'isKept' in this.#answer ? this.form.copy : undefined;
  }

  /** For the form that `does` names and that has these unseen values, if that is the one that was sent. */
  to(does: string, boxes: readonly Labelled[] = [], given: object = {}): Returned | undefined {
    const isIt = Object.entries({ ...given, do: does }).every(
      ([name, value]) => this.form[name] === String(value),
    );
    if (!isIt || this.isShown) return undefined;
    this.isShown = true;
    const [typed, answer] = [this.form, this.#answer];
    if (!('problem' in answer)) return { typed, faults: {}, ...answer };
    const { code, message, extras } = answer.problem;
    const [faults, reasons]: [Record<string, string>, string[]] = [{}, []];
    for (const line of extras.errors ?? [message]) {
      const [field, text] = extras.errors
        ? this.#placed(line, boxes)
        : [this.#blamed(code, line, boxes), line];
      const sentence = this.#inWords(text, boxes);
      if (field === undefined) reasons.push(sentence);
      else faults[field] = [faults[field], sentence].filter(Boolean).join(' ');
    }
    return { typed, faults, reasons };
  }

  /** A path may name a box, or a parameter that was typed in the box `key`, or a place in the bank's terms. */
  #placed(line: string, boxes: readonly Labelled[]): [field: string | undefined, text: string] {
    const [, path, text = line] = PLACED.exec(line) ?? [];
    if (path === undefined) return [undefined, line];
    const [first = '', ...within] = path.split('.');
    const has = (field: string): boolean => boxes.some(({ name }) => name === field);
    const isSetting = has('value') && [first, ...within].includes(this.form.key ?? '');
    const box = boxes.find(({ name }) => name === first);
    const inner = isSetting ? within.slice(within.indexOf(this.form.key ?? '') + 1) : within;
    const steps = box || isSetting ? inner : within.length > 1 ? within : [first, ...within];
    const place = capital(steps.map(words).join(', '));
    const worded = PREDICATE.test(text)
      ? `${place || 'This'} ${text}`
      : place
        ? `${place}: ${text}`
        : capital(text);
    if (!isSetting) return [box?.name, worded];
    return [/not a parameter|unknown|no such/i.test(text) ? 'key' : 'value', worded];
  }

  /** Refusals begin or end with the name of what they are about, which may have been typed in a box. */
  #blamed(code: string, message: string, boxes: readonly Labelled[]): string | undefined {
    const names = boxes.map(({ name }) => name);
    const listed = Object.hasOwn(FIELDS_BY_CODE, code) ? FIELDS_BY_CODE[code] : undefined;
    if (listed) return listed.find((name) => names.includes(name));
    return names.find((name) => {
      const typed = this.form[name];
      return typed && (message.startsWith(`${typed} `) || message.endsWith(` ${typed}`));
    });
  }

  #inWords(text: string, boxes: readonly Labelled[]): string {
    // What stands in quotes is the sender's own.
    const worded = text.replaceAll(/"[^"]*"|[^"]+/g, (part) =>
      part.startsWith('"')
        ? part
        : this.#said.plainly(part).replaceAll(/\b[a-z]+(?:_[a-z]+)+\b/g, (found) => {
            const label = boxes.find(({ name }) => name === found)?.label;
            return label ? `“${label}”` : found;
          }),
    );
    return /[.?]$/.test(worded) ? worded : `${worded}.`;
  }
}

/** From what a person typed in a box to the value that its field takes. */

import type { InputField } from '../operations/input.js';
import { cleanNumber, cleanRate, unitsOf } from '../scenario/files/numbers.js';
import { isNested, readValue } from '../scenario/yaml.js';
import { InvalidInput } from '../values/errors.js';
import type { Json } from '../values/json.js';
import type { Currency } from '../values/money/amount.js';
import type { Form } from './page.js';

/** A figure with a separator, a percent sign or a currency's, where any value may stand. */
const WRITTEN_FIGURE = /^[-+−]?\p{Sc}?\d[\d,.]* ?%?$/u;

type Typed = Pick<InputField, 'name' | 'type' | 'format' | 'isRequired'> & { readonly default?: unknown };

/** Those of the fields that were filled in. Throws InvalidInput that names each one that cannot be read. */
export function readTyped(form: Form, fields: readonly Typed[], currency: Currency): Record<string, Json> {
  const [values, problems]: [Record<string, Json>, string[]] = [{}, []];
  for (const field of fields) {
    const text = form[field.name];
    try {
      if (text !== undefined) values[field.name] = valueOf(field, text, currency);
      // A browser sends nothing for a box that is not ticked.
      else if (field.type === 'flag' && (field.isRequired || field.default === true))
        values[field.name] = false;
    } catch (error) {
      if (error instanceof InvalidInput) problems.push(...error.lines);
      else if (error instanceof RangeError) problems.push(`${field.name}: ${error.message}`);
      else throw error;
    }
  }
  if (problems.length > 0) throw new InvalidInput(...problems);
  return values;
}

/** The decimal mark is always a point, as on every page, so that `1,000` is never taken for one. */
function valueOf({ name, type, format }: Typed, text: string, currency: Currency): Json {
  if (type === 'flag') return true;
  if (format === 'amount') return cleanNumber(text, '.', unitsOf(currency));
  if (format === 'rate') return cleanRate(text);
  if (format === 'number') return Number(cleanNumber(text, '.', []));
  if (type === 'text') return text;
  if (type === 'list') return isNested(text) ? readValue(name, text) : text.split(/\s*,\s*/);
  const isWritten = WRITTEN_FIGURE.test(text) && /[^-+\d.]/.test(text);
  return isWritten ? cleanNumber(text, '.', [...unitsOf(currency), '%']) : readValue(name, text);
}

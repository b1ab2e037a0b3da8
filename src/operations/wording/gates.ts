/** What a request asks for, and what became of it. */

import { money, type Words } from './figures.js';

/** The places where a stored title has an amount. Anywhere else, digits may be somebody's name. */
const AMOUNT_IN_TITLE =
  /(?<=^(?:Pay|Force|Hold|Capture) |(?:, paying|, setting|, of which|legs:|payment:|force:|instalment \d+:|;) |^Adjust .+ by |^Raise a hold on .+ to )-?\d+(?:\.\d+)?(?= (?:from|of|to|against|aside|is) |$)/g;

const AMOUNT_WITH_CURRENCY = /(?<= )\d{4,}(?:\.\d+)?(?= [A-Z]{3}\b)/g;

/** A setting's title, which ends with the first of its value's JSON and perhaps its instant. */
const CHANGE_TITLE = /^((?:Set|Publish) .*?(\w+)): (.*?)( from \S+Z)?$/s;

/** A gate's title is stored as programs would have it. This is the same in the bank's zone and currency. */
export function titleOf({ title }: { readonly title: string }, said: Words): string {
  const [, what, key = '', value = '', from = ''] = CHANGE_TITLE.exec(title) ?? [];
  if (what !== undefined) return `${what} to ${said.valued(key, parsedOr(value))}${said.plainly(from)}`;
  return said.plainly(title.replaceAll(AMOUNT_WITH_CURRENCY, money).replaceAll(AMOUNT_IN_TITLE, said.sum));
}

/** A long value was cut short, and is then no JSON. */
function parsedOr(text: string): unknown {
  try {
    return /^[[{]|^null$/.test(text) ? JSON.parse(text) : text;
  } catch {
    return `${text}…`;
  }
}

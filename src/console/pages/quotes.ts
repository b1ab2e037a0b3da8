/** A quote, and the account that is opened on its terms. The address holds what was asked, so a quote can be passed on. */

import { z } from 'zod';
import { fieldsOf } from '../../core/commands/command.js';
import { quoteInput } from '../../memory/quotes/input.js';
import { quote, type Quote } from '../../memory/quotes/quote.js';
import { inputFields, parsed } from '../../operations/input.js';
import { found } from '../../operations/replies.js';
import { OPERATIONS } from '../../operations/table.js';
import { capital, words } from '../../operations/wording/figures.js';
import type { Bank } from '../../postgres/bank/bank.js';
import { readPresent } from '../../postgres/parameters/rulebook.js';
import { readDecided } from '../../postgres/quotes/stored.js';
import { kindsFor } from '../../rules/kinds.js';
import { endOf } from '../../rules/parameters/history.js';
import { InvalidInput } from '../../values/errors.js';
import type { Values } from '../../values/json.js';
import { ask } from '../asking.js';
import { drawSchedule } from '../charts.js';
import { boxesFor, formOf, OUTSIDE, type Box } from '../forms.js';
import { page, type Action, type Form, type Submission, type Visit } from '../page.js';
import { readTyped } from '../typed.js';

const ASKED = boxesFor(OPERATIONS.quote).filter(({ name }) => name !== 'product');

const OPENING = inputFields(OPERATIONS.open_account).map(({ name }) => name);

interface Offer {
  readonly products: readonly string[];
  readonly product: string | undefined;
  /** The product's own values. */
  readonly terms: Values;
  readonly boxes: readonly Box[];
}

/** Each parameter that the product's rules declare has a box, a plugin's too. */
async function readOffer({ bank, asked }: Visit<Form>): Promise<Offer> {
  const { now, rulebook } = await readPresent(bank.database.pool, bank);
  const [{ parameters }, point] = [rulebook, endOf(now)];
  const products = parameters.products(point);
  const product = asked.product ?? products[0];
  if (product === undefined) return { products, product, terms: {}, boxes: [] };
  const rules = found(parameters.rulesOf(product, point, null), 'product', product);
  const declared = bank.catalogue.product(rules)?.parameters(kindsFor(bank.currency)) ?? {};
  const own = Object.keys(declared).filter((name) => !OPENING.includes(name));
  const terms = parameters.valuesOf('product', product, point);
  return { products, product, terms, boxes: [...ASKED, ...own.map(termBox)] };
}

function termBox(name: string): Box {
  const unsaid = { description: undefined, format: undefined, choices: undefined, default: undefined };
  return { ...unsaid, name, label: capital(words(name)), isRequired: false, type: 'json', look: 'text' };
}

async function quoteOf(bank: Bank, wanted: Values): Promise<Quote> {
  const decided = await readDecided(bank.database.pool, bank);
  return quote(decided, parsed(quoteInput(fieldsOf(bank)), wanted));
}

function wantedIn({ bank, asked }: Visit<Form>, { product = '', boxes }: Offer): Values {
  return { product, ...readTyped(asked, boxes, bank.currency) };
}

/** A loan pays its amount out as it opens. A deposit opens empty, and its page then offers to pay the amount in. */
function openingOf({ amount, opened, ...terms }: Values, isLoan: boolean): Action {
  if (opened !== undefined) throw new InvalidInput('An account opens today, and this quote names a day');
  const paidIn = typeof amount === 'string' && !isLoan ? { pay_in: amount } : {};
  return formOf(OPERATIONS.open_account, {
    without: ['product', 'amount'],
    reads: () => ({ ...terms, amount: isLoan ? amount : undefined }),
    ...(isLoan && { orElse: { ...OUTSIDE, field: 'linked_account' } }),
    next: ({ to, form }) => to.account(form.account ?? '', paidIn),
  });
}

async function openingSent(submission: Submission<Form>): Promise<Action> {
  return submission.web.inTurn(async () => {
    const wanted = wantedIn(submission, await readOffer(submission));
    return openingOf(wanted, 'schedule' in (await quoteOf(submission.bank, wanted)));
  });
}

export const quotes = page<Form>({
  name: 'quote',
  path: '/quote',
  section: 'products',
  asks: z
    .record(z.string(), z.string('was given more than once'))
    .transform(({ bank: _bank, ...asked }) => asked),
  async read(visit) {
    const { bank, asked } = visit;
    const offer = await readOffer(visit);
    const isAsked = offer.product !== undefined && asked.amount !== undefined;
    const asking = await ask(bank, offer.boxes, asked, async () =>
      isAsked ? quoteOf(bank, wantedIn(visit, offer)) : undefined,
    );
    const loan = asking.answer && 'schedule' in asking.answer ? asking.answer : undefined;
    return {
      title: 'Quote',
      ...offer,
      asking,
      loan,
      charts: drawSchedule(loan, bank.currency.code),
      opening: openingOf({}, loan !== undefined),
    };
  },
  actions: {
    open_quoted: {
      ...formOf(OPERATIONS.open_account),
      run: async (submission) => (await openingSent(submission)).run(submission),
      preview: async (submission) => (await openingSent(submission)).preview?.(submission),
    },
  },
});

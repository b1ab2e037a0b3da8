/** A customer is known to the record by an id alone. Their name and metadata are kept apart, where they can be erased. */

import type { Catalogue } from '../../rules/catalogue.js';
import { kindsFor } from '../../rules/kinds.js';
import type { Day } from '../../values/calendar/day.js';
import type { Values } from '../../values/json.js';
import type { Currency } from '../../values/money/amount.js';
import { MADE_CUSTOMER } from '../../values/names.js';
import type { ScenarioRow } from '../blueprint.js';

/** All that a decision may know of a customer. */
export interface CustomerStanding {
  /** A check of who they are has been approved. */
  readonly verified: boolean;
  readonly erased: boolean;
}

/** A field that is absent stays as it was. */
export interface CustomerDetails {
  readonly customer: string;
  readonly name?: string | undefined;
  readonly metadata?: Values | undefined;
}

export type CustomerChange = CustomerDetails & CustomerStanding;

/** Where a customer stands with the accounts that they hold, or once held. */
export interface Holdings {
  /** Those that they hold and that are not closed, in order of name. */
  readonly open: readonly string[];
  /** The last day on which one was closed, or ceased to be theirs. */
  readonly lastDay: Day | null;
}

export const NO_HOLDINGS: Holdings = { open: [], lastDay: null };

export const NO_HOLDERS: readonly string[] = [];

/** The id of the customer that the bank makes for a name that comes with an account and no customer. */
export function customerNamedAfter(account: string, number = 1): string {
  return `${MADE_CUSTOMER}${account}${number === 1 ? '' : `:${number}`}`;
}

interface Rules {
  readonly catalogue: Catalogue;
  readonly currency: Currency;
}

/** The name in an instance's input, where its workflow takes a `customer` in place of one. */
export function holderNameIn(
  { catalogue, currency }: Rules,
  workflow: string,
  input: Values,
): string | undefined {
  const { name, customer = null } = input;
  if (name === undefined || name === null || typeof name === 'object' || customer !== null) return undefined;
  const rules = catalogue.workflow(catalogue.pin(workflow, 'workflow') ?? workflow);
  return rules && 'customer' in rules.parameters(kindsFor(currency)) ? String(name) : undefined;
}

/** An input with these fields in place of its `name`. */
export function inPlaceOfName({ name: _name, ...input }: Values, fields: Values): Values {
  return { ...input, ...fields };
}

/** A scenario's row as it is staged, with an id where it had a name. The customer that it gives is introduced. */
export function withoutName<Row extends ScenarioRow>(
  bank: Rules,
  row: Row,
  introduce: (customer: CustomerDetails) => void,
): Row {
  if (row.kind === 'opening') {
    if (row.name === null && row.customer === undefined) return row;
    const { name, customer = customerNamedAfter(row.account) } = row;
    introduce({ customer, name: name ?? undefined });
    return Object.assign({}, row, { name: null, customer });
  }
  if (row.kind !== 'instance' && row.kind !== 'command') return row;
  const { input } = row;
  const { workflow, account } = row.kind === 'instance' ? row : input;
  const command = row.kind === 'instance' ? row.kind : row.command;
  const name =
    command === 'instance'
      ? holderNameIn(bank, workflow as string, input)
      : command === 'opening' && typeof input.name === 'string'
        ? input.name
        : undefined;
  if (name === undefined) return row;
  const customer = customerNamedAfter(account as string);
  introduce({ customer, name });
  return {
    ...row,
    input: inPlaceOfName(input, command === 'opening' ? { holders: [customer] } : { customer }),
  };
}

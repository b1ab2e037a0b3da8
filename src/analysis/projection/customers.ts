/** The customers that a snapshot's future names. It is stored where no erasure can reach, so it has only their ids. */

import type { ScenarioRow } from '../../core/blueprint.js';
import type { CustomerImage } from '../../memory/customers.js';
import type { Json } from '../../values/json.js';
import { customerId } from '../../values/names.js';
import type { Parts } from './parts.js';
import type { Snapshot } from './snapshot.js';

/** A customer's place among the names of accounts, which cannot start as it does. */
export function keyOfCustomer(customer: string): string {
  return `\0customer ${customer}`;
}

/** Whatever in a command's input, or in a workflow's input or data, could be a customer's id. */
export function customersIn(data: Json): string[] {
  const values: unknown[] = typeof data === 'object' && data !== null ? Object.values(data).flat() : [];
  return values.filter(
    (each): each is string => typeof each === 'string' && customerId.safeParse(each).success,
  );
}

/** A command that adds or corrects a customer keeps its effect, and loses their name and metadata. */
export function withoutDetails<Row extends ScenarioRow>(row: Row): Row {
  if (row.kind !== 'command' || !['customer', 'customer_correction'].includes(row.command)) return row;
  return { ...row, input: { customer: row.input.customer, name: 'withheld' } };
}

/** Puts each customer in one part with whatever names them, and with their accounts. */
export class NamedCustomers {
  /** Each is a name that `Parts` knows, and what may be a customer's id. */
  readonly #named: [string, string][] = [];
  /** Each is an account that has yet to open, and its customer. */
  readonly #opening: [string, string][] = [];
  readonly #coming = new Set<string>();

  note(name: string, data: Json): void {
    for (const customer of customersIn(data)) this.#named.push([name, customer]);
  }

  noteRow(name: string, row: ScenarioRow): void {
    if ('input' in row) this.note(name, row.input);
    if (row.kind === 'command' && row.command === 'customer') this.#coming.add(row.input.customer as string);
    if (row.kind !== 'opening' || row.customer === undefined) return;
    this.#opening.push([name, row.customer]);
    this.#coming.add(row.customer);
  }

  /** Gives those that the bank already has. */
  async joinIn(parts: Parts, snapshot: Snapshot): Promise<CustomerImage[]> {
    const known = await snapshot.customers([...new Set(this.#named.map(([, customer]) => customer))]);
    for (const { customer, open } of known) parts.join([keyOfCustomer(customer), ...open]);
    for (const [name, customer] of this.#named)
      if (parts.has(keyOfCustomer(customer)) || this.#coming.has(customer))
        parts.join([name, keyOfCustomer(customer)]);
    for (const [name, customer] of this.#opening)
      if (parts.has(keyOfCustomer(customer))) parts.join([name, keyOfCustomer(customer)]);
    return known;
  }
}

/** The links between a scenario's accounts, which are checked as the command that opens one checks them. */

import type { OpeningRow } from '../core/blueprint.js';
import { ownHistory } from '../core/runner/account.js';
import { endOf } from '../rules/parameters/history.js';
import type { Parameters } from '../rules/parameters/parameters.js';
import { versionName, type LinkUse, type Product } from '../rules/product.js';
import { listOf } from '../values/collections.js';
import { Memo } from '../values/memo.js';
import type { Reading } from './sources.js';

/** Why an account cannot be the linked account of one that collects, or of one that pays. */
type Objections = Partial<Record<LinkUse, string | undefined>>;

interface Link {
  readonly use: LinkUse;
  /** The line or index that makes it. */
  readonly position: number;
}

export class Links {
  /** For each account not yet seen, the first link of each use. */
  readonly awaited = new Map<string, Link[]>();
  readonly #reading: Reading;
  readonly #parameters: Parameters | undefined;
  readonly #placeOf: (position: number) => string | undefined;
  readonly #objecting = new Map<string, Objections>();
  /** A large book has a few of these, many times over. */
  readonly #shared = new Memo<string, Objections>();

  constructor(
    reading: Reading,
    parameters: Parameters | undefined,
    placeOf: (position: number) => string | undefined,
  ) {
    this.#reading = reading;
    this.#parameters = parameters;
    this.#placeOf = placeOf;
  }

  /** For a row that is sound. `isSeen` says whether its linked account has come before it. */
  add(opening: OpeningRow, position: number, isSeen: boolean): void {
    const { account, linkedAccount: linked } = opening;
    const objections = this.#objectionsOf(opening);
    if (objections) this.#objecting.set(account, objections);
    if (linked === null) return;
    const link = { use: this.#rulesOf(opening)?.link ?? 'pays', position };
    if (isSeen) this.#check(link, linked, this.#objecting.get(linked));
    else if (!this.awaited.get(linked)?.some(({ use }) => use === link.use))
      listOf(this.awaited, linked).push(link);
  }

  /** Checks the links that waited on an account. */
  admit(opening: OpeningRow): void {
    const links = this.awaited.size > 0 ? this.awaited.get(opening.account) : undefined;
    if (!links) return;
    this.awaited.delete(opening.account);
    for (const link of links) this.#check(link, opening.account, this.#objectionsOf(opening));
  }

  #check({ use, position }: Link, linked: string, objections: Objections | undefined): void {
    const reason = objections?.[use];
    if (reason)
      this.#reading.findings.error(
        this.#placeOf(position) ?? '',
        `${linked} ${reason}, so it cannot be the linked account`,
      );
  }

  #rulesOf({ product, at }: OpeningRow): Product | undefined {
    return this.#reading.catalogue.product(this.#parameters?.rulesOf(product, endOf(at), null) ?? '');
  }

  #objectionsOf(opening: OpeningRow): Objections | undefined {
    const { product, at, own } = opening;
    const rules = this.#rulesOf(opening);
    if (!rules?.checkLink || !this.#parameters) return undefined;
    const history = ownHistory(own && JSON.stringify(own), null);
    const terms = this.#parameters.terms(product, versionName(rules), endOf(at), history);
    const [collects, pays] = [rules.checkLink('collects', terms), rules.checkLink('pays', terms)];
    return this.#shared.get(`${collects}\n${pays}`, () => ({ collects, pays }));
  }
}

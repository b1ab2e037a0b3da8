/** The settings and publications of a bank in memory, and the rulebook that they give. */

import { rulebookOf, type BankConfig, type RecordedRulebook } from '../core/bank.js';
import type { DecidedSetting } from '../core/record.js';
import { comparePoints, type KeyChange, type Publication } from '../rules/parameters/history.js';
import { entryOf } from '../values/collections.js';

export class MemoryTerms {
  /** In the order that they were decided, withdrawn ones too. */
  readonly settings: DecidedSetting[] = [];
  readonly publications: Publication[] = [];
  readonly #bank: BankConfig;
  /** The roots that have been cancelled. */
  readonly #withdrawn = new Set<number | null>();
  readonly #byCause = new Map<number | null, DecidedSetting[]>();
  /** Those that stand, in order: the ones that accounts share, and each account's own. */
  #shared: readonly DecidedSetting[] = [];
  readonly #own = new Map<string, readonly KeyChange[]>();
  #rulebook: RecordedRulebook | undefined;

  constructor(bank: BankConfig) {
    this.#bank = bank;
  }

  get rulebook(): RecordedRulebook {
    return (this.#rulebook ??= rulebookOf(
      this.#bank,
      this.#shared.toSorted(comparePoints),
      this.publications.filter(({ cause }) => !this.#withdrawn.has(cause)).sort(comparePoints),
    ));
  }

  ownSettingsOf(account: string): readonly KeyChange[] | null {
    return this.#own.get(account) ?? null;
  }

  causedBy(id: number): readonly DecidedSetting[] {
    return this.#byCause.get(id) ?? [];
  }

  publish(publications: readonly Publication[]): void {
    for (const publication of publications) this.publications.push(publication);
    if (publications.length > 0) this.#rulebook = undefined;
  }

  /** Returns the accounts whose own settings have changed. */
  decide(decided: readonly DecidedSetting[]): string[] {
    const settings = decided.map(plain);
    for (const setting of settings) {
      this.settings.push(setting);
      entryOf(this.#byCause, setting.cause, () => []).push(setting);
    }
    return this.#change(settings, (standing, changed) => [...standing, ...changed]);
  }

  /** The same, for the settings and publications of roots that have been cancelled. */
  withdraw(causes: readonly number[]): string[] {
    for (const id of causes) this.#withdrawn.add(id);
    if (causes.length > 0 && this.publications.some(({ cause }) => cause !== null && causes.includes(cause)))
      this.#rulebook = undefined;
    const withdrawn = causes.flatMap((id) => this.causedBy(id));
    return this.#change(withdrawn, (standing, changed) => standing.filter((each) => !changed.includes(each)));
  }

  #change(
    settings: readonly DecidedSetting[],
    change: <T extends KeyChange>(standing: readonly T[], changed: readonly T[]) => T[],
  ): string[] {
    const shared = settings.filter(({ scope }) => scope !== 'account');
    if (shared.length > 0) [this.#shared, this.#rulebook] = [change(this.#shared, shared), undefined];
    const own = settings.filter(({ scope }) => scope === 'account');
    for (const setting of own) {
      const standing = change(this.#own.get(setting.subject) ?? [], [setting]).sort(comparePoints);
      if (standing.length > 0) this.#own.set(setting.subject, standing);
      else this.#own.delete(setting.subject);
    }
    return own.map(({ subject }) => subject);
  }
}

/** One that rules made comes with its account and context, which are no part of the record. */
function plain(setting: DecidedSetting): DecidedSetting {
  const { at, ordinal, cause, scope, subject, key, value, decidedAt, decidedBy } = setting;
  return { at, ordinal, cause, scope, subject, key, value, decidedAt, decidedBy };
}

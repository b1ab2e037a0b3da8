/** The snapshot of a scenario, which is run to its end in memory. No bank is stored. */

import { setImmediate } from 'node:timers/promises';
import { namesIn } from '../../core/batch/waiting-order.js';
import type { Blueprint, StagedRow } from '../../core/blueprint.js';
import { NOTHING_BROUGHT_FORWARD, postedToCash } from '../../core/ledger/close.js';
import type { Root } from '../../core/record.js';
import type { Account } from '../../core/runner/account.js';
import { Fault } from '../../core/runner/fault.js';
import { stateText } from '../../core/runner/state.js';
import { MemoryBank } from '../../memory/bank.js';
import type { AccountImage, ParkedImage } from '../../memory/image.js';
import { Catalogue } from '../../rules/catalogue.js';
import type { Setting } from '../../rules/parameters/history.js';
import { MAX_GIVEN_PAYERS } from '../../scenario/generate.js';
import { canPay, roleOf } from '../../scenario/generator/plan.js';
import type { Instant } from '../../values/calendar/day.js';
import { compareBytes, listOf } from '../../values/collections.js';
import { InvalidInput } from '../../values/errors.js';
import type { Json, Values } from '../../values/json.js';
import { publishedIn } from '../fork/market.js';
import { byDays, wordFault } from './part-run.js';
import type { Names, Snapshot } from './snapshot.js';
import { withApprovals } from './stored-events.js';

const AT_ONCE = 10_000;

/** `wall` is the present, which is where a wall-clock scenario ends. Throws InvalidInput if a rule fails. */
export async function snapshotOfScenario(
  blueprint: Blueprint,
  catalogue: Catalogue,
  wall: Instant,
): Promise<Snapshot> {
  const bank = await MemoryBank.load(blueprint, catalogue, { keeps: 'closes' });
  const end = blueprint.end ?? wall;
  try {
    await byDays(bank, end, (at) => bank.runUntil(at));
  } catch (error) {
    throw error instanceof Fault ? new InvalidInput(`${bank.name}: ${wordFault(error)}`) : error;
  }
  return snapshotOf(bank);
}

/** Of a bank at rest, which is then fit for nothing else. */
export function snapshotOf(memory: MemoryBank): Snapshot {
  const { name, config: bank, store, now, today } = memory;
  const { events, ledger } = store;
  const { rulebook } = store.terms;
  const rows = memory.rowsAhead();
  const roots = lastingRoots(memory, rows);
  const instances = new Set([
    ...roots.flatMap(({ kind, account }) => (kind === 'instance' ? (account ?? []) : [])),
    ...rows.flatMap((row) => (row.kind === 'instance' ? row.account : [])),
  ]);
  const accounts = [...store.accounts.values()].map(({ account, lastActive }): AccountImage => {
    return {
      ...account,
      state: stateText(account.state),
      day: today,
      lastActive: instances.has(account.name) ? lastActive : today,
    };
  });
  const parkedOn = (account: string): ParkedImage[] =>
    events
      .parkedOn(account)
      .map(({ root_id, kind, at, ordinal, status, step, data, workflow, depth, answer }) => {
        return { root_id, kind, at, ordinal, status, account, step, data, workflow, depth, answer };
      });
  const continuationsOf = (account: Account): ParkedImage[] =>
    parkedOn(account.name).filter(({ kind, workflow }) => kind === 'continuation' && workflow === null);
  const opening = new Set(rows.flatMap((row) => (row.kind === 'opening' ? row.account : [])));
  const early = new Set(
    store.terms.settings.flatMap(({ scope, subject }) =>
      scope === 'account' && !store.accounts.has(subject) ? subject : [],
    ),
  );
  const others = withApprovals(
    roots.filter(({ id }) => !store.payments.has(id) && !store.holds.has(id)),
    [...instances].flatMap((account) => store.read('instances', account)),
  );
  const byProduct = new Map<string, AccountImage[]>();
  for (const account of accounts) listOf(byProduct, account.product).push(account);

  return {
    name,
    sourceId: null,
    bank,
    now,
    today,
    start: today,
    rulebook,
    published: publishedIn(memory),
    products: [...byProduct.keys()].sort(compareBytes).map((product) => ({
      product,
      accounts: byProduct.get(product)?.filter(({ status }) => status !== 'closed').length ?? 0,
      balance: ledger.balanceOf(product),
    })),
    memory,
    hasEventsDue: false,
    shared: {
      name,
      now,
      today,
      ownLags: store.ownLags,
      usedLedgerAccounts: [...ledger.used].sort(),
      idsSkipped: 0,
      firstId: store.eventIds.peek(),
      settings: rulebook.settings,
      publications: rulebook.publications,
      roots: others.filter(({ account }) => !account),
      lags: parkedOn('').flatMap(({ kind, root_id, at }) =>
        kind === 'lag' ? { root_id, at: at ?? now } : [],
      ),
    },
    generatedUntil: null,
    before: ledger.closes.at(-1) ?? NOTHING_BROUGHT_FORWARD,
    booked: [{ day: today, cash: postedToCash(rulebook, ledger.endDay().postings), products: [] }],
    unfinished: {
      accounts: [],
      customers: [],
      parked: [...instances].flatMap(parkedOn).filter(({ workflow }) => workflow !== null),
      roots: others.filter(({ account }) => account),
      payments: roots.flatMap((root) => {
        const payment = store.read('payment', root.id);
        return payment ? { ...payment, root, deferred: store.payments.get(root.id)?.deferred ?? false } : [];
      }),
      holds: roots.flatMap((root) => {
        const hold = store.holds.get(root.id);
        return hold ? { hold, root } : [];
      }),
      settings: [...early].flatMap((subject) =>
        (store.terms.ownSettingsOf(subject) ?? []).map((each): Setting => ({
          ...each,
          scope: 'account',
          subject,
        })),
      ),
    },
    async *books() {
      for await (const some of inSlices(accounts))
        yield { accounts: some, parked: some.flatMap(continuationsOf) };
    },
    rows: (until) => inSlices(rows.filter(({ at }) => at <= until)),
    links: async () =>
      accounts.flatMap((each): Names[] =>
        each.linkedAccount === null ? [] : [[each.name, each.linkedAccount]],
      ),
    mentions: async () =>
      accounts
        .flatMap(continuationsOf)
        .flatMap(({ account, data }): Names[] =>
          data === null ? [] : [[account, ...namesIn(JSON.parse(data) as Json)]],
        ),
    accountsNamed: async (names) => accounts.filter((each) => names.includes(each.name)),
    known: async (names) => new Set(names.filter((each) => store.accounts.has(each) || opening.has(each))),
    async posting(key) {
      const found = store.read('posting', key);
      return found && found.day >= today ? found : null;
    },
    customers: async (ids) => ids.flatMap((id) => store.customers.imageOf(id) ?? []),
    newestOwn: async (product) => openingValuesOf(byProduct.get(product)?.toSorted(newestFirst)[0]),
    payers: async () =>
      accounts
        .filter(({ status, rules }) => status === 'open' && canPay(roleOf(rules)))
        .slice(0, MAX_GIVEN_PAYERS)
        .map((each) => ({ account: each.name, balance: Number(each.balance) })),
  };
}

export function newestFirst(a: Account, b: Account): number {
  return b.opened - a.opened || compareBytes(a.name, b.name);
}

export function openingValuesOf(account: Account | undefined): Values | null {
  return JSON.parse(account?.own?.opening ?? 'null') as Values | null;
}

/** The same roots that a stored bank's snapshot takes. */
function lastingRoots({ store }: MemoryBank, rows: readonly StagedRow[]): Root[] {
  const serials = rows.flatMap((row) => (row.kind === 'command' ? Object.values(row.earlier) : []));
  const named = new Set(serials.map((serial) => store.read('rootWithSource', `command:${serial}`)));
  return [...store.events.all.values()].flatMap(
    ({ id, kind, at, ordinal, status, swept, raisedBy, source, account, data, workflow }) => {
      const isAwaited =
        status === 'waiting' && (kind === 'instance' || kind === 'hold' || store.payments.get(id)?.deferred);
      if (!(status === 'pending' || named.has(id) || isAwaited)) return [];
      return { id, kind, at: at ?? 0, ordinal, status, swept, raisedBy, source, account, data, workflow };
    },
  );
}

async function* inSlices<Item>(items: readonly Item[]): AsyncGenerator<Item[]> {
  for (let first = 0; first < items.length; first += AT_ONCE) {
    yield items.slice(first, first + AT_ONCE);
    await setImmediate();
  }
}

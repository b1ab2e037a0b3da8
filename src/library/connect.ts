/** A program's own connection to the banks in a database. */

import type { RequestListener } from 'node:http';
import { z } from 'zod';
import { startAllJobs } from '../analysis/jobs.js';
import { beginRun } from '../analysis/run.js';
import type { Blueprint } from '../core/blueprint.js';
import { runCoordinator } from '../fleet/coordinator.js';
import { openBanks, readyToServe, type ProcessOptions } from '../fleet/process.js';
import { awaitHalt } from '../fleet/rest.js';
import { startWatchdog } from '../fleet/watchdog.js';
import { WORKER_SLOTS } from '../fleet/worker.js';
import { createApp } from '../http/app.js';
import { ROUTES } from '../http/routes.js';
import { parsed } from '../operations/input.js';
import type { Role } from '../operations/roles.js';
import { Web, WEB_CONNECTIONS } from '../http/web.js';
import type { Bank } from '../postgres/bank/bank.js';
import { Banks } from '../postgres/banks/banks.js';
import type { ConnectionSpec } from '../postgres/driver/settings.js';
import { Catalogue, type Definition } from '../rules/catalogue.js';
import { loadCatalogue } from '../rules/plugins.js';
import { documentOf } from '../scenario/document.js';

import { readScenario, soundBlueprint } from '../scenario/read.js';
import { Refusal } from '../values/errors.js';
import { bankClient, databaseMethods, Identity, type BankClient, type DatabaseMethods } from './methods.js';
import type pg from 'pg';

export interface ConnectOptions {
  /** The person recorded on each change, unless a call names another. */
  readonly by: string;
  /** By default `service`, which may pay and may open and close accounts, but changes no terms. */
  readonly role?: Role;
  /** Products, policies and workflows. By default, those that `DAYBOOK_PLUGINS` names. */
  readonly plugins?: readonly Definition[];
}

const Connecting = Identity.extend({
  role: Identity.shape.role.default('service'),
  plugins: z.array(z.custom<Definition>()).optional(),
});

export interface Running {
  /** Lets the work in hand end, and closes its connections. */
  stop(): Promise<void>;
}

export interface Daybook extends DatabaseMethods {
  /** The bank of that name, or with no name, the only one. */
  bank(name?: string): Promise<BankClient>;
  /** Makes the bank of a scenario, given as a file's path or as its keys, or finds it again. A fleet then runs it. */
  createBank(scenario: string | object): Promise<BankClient>;
  /** Resolves once a fleet has done all that the bank owes. Throws if blocked accounts keep it from that. */
  untilAtRest(bank: BankClient, signal?: AbortSignal): Promise<void>;
  /** The HTTP API, for a server or an express app of your own. It checks tokens as `daybook web` does. */
  httpHandler(): RequestListener;
  startWorker(): Promise<Running>;
  startCoordinator(): Promise<Running>;
  /** Stops whatever was started, and closes Daybook's connections. A pool that you gave stays open. */
  close(): Promise<void>;
}

/** A pool gives the address and credentials. Daybook opens its own connections with them, since it needs its own session settings. */
export async function connect(database: string | pg.Pool, options: ConnectOptions): Promise<Daybook> {
  const { by, role, plugins } = parsed(Connecting, options);
  const catalogue = plugins ? new Catalogue(plugins) : await loadCatalogue();
  const address = typeof database === 'string' ? { url: database } : addressOf(database);

  /** Nothing stays open if `begin` fails. */
  async function open<T>(options: ProcessOptions, begin: (banks: Banks) => Promise<T>): Promise<[Banks, T]> {
    const opened = await openBanks({ ...options, ...address }, catalogue);
    try {
      await readyToServe(opened);

      return [opened, await begin(opened)];
    } catch (error) {
      await opened.host.database.close();
      throw error;
    }
  }

  const [banks, web] = await open({ role: 'library', connections: WEB_CONNECTIONS }, async (own) => {
    await startWatchdog(own.host);
    return new Web(own);
  });
  const { closing } = banks.host.database;
  const running = new Set<Running>();

  /** Each has connections of its own, as the process that it stands for would. `begin` gives what ends with `signal`. */
  async function start(options: ProcessOptions, begin: Begin): Promise<Running> {
    const stopping = new AbortController();
    const [own, { ended }] = await open(options, (opened) => begin(opened, stopping.signal));
    const started = {
      async stop(): Promise<void> {
        if (!running.delete(started)) return;
        stopping.abort();
        await ended;
        await own.host.database.close();
      },
    };
    running.add(started);
    return started;
  }

  const clientOf = (bank: Bank): BankClient => bankClient(web, { by, role }, bank);
  return {
    ...databaseMethods(web, { by, role }),
    bank: async (name) => clientOf(await banks.choose(name)),
    createBank: async (scenario) => clientOf(await beginRun(banks, await blueprintOf(scenario, catalogue))),
    async untilAtRest({ name }, signal) {
      const halt = await awaitHalt(
        await banks.choose(name),
        AbortSignal.any([closing, ...(signal ? [signal] : [])]),
      );
      if (halt === 'blocked')
        throw new Refusal('accounts_blocked', `${name} has blocked accounts. See listBlocks`);
    },
    httpHandler: () => createApp(web, ROUTES, closing),
    startWorker: () =>
      start({ role: 'worker', slots: WORKER_SLOTS, cron: true }, async (own) => {
        await startAllJobs(own, { schedules: true });
        return {};
      }),
    startCoordinator: () =>
      start({ role: 'coordinator' }, async (own, signal) => {
        await own.host.database.queue();
        return { ended: runCoordinator(own, signal) };
      }),
    async close() {
      await Promise.all([...running].map((each) => each.stop()));
      web.signIns.close();
      await banks.host.database.close();
    },
  };
}

type Begin = (banks: Banks, signal: AbortSignal) => Promise<{ ended?: Promise<void> }>;

async function blueprintOf(scenario: string | object, catalogue: Catalogue): Promise<Blueprint> {
  if (typeof scenario === 'string') return readScenario(scenario, catalogue);
  return soundBlueprint(documentOf(scenario), 'bank', catalogue);
}

/** What the pool's options leave out, pg takes from the environment for both. */
function addressOf({ options }: pg.Pool): Pick<ConnectionSpec, 'url' | 'credentials'> {
  const { connectionString, host, port, user, database, password, ssl } = options;
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries({ host, port, user })) if (value) query.set(key, String(value));
  const url = connectionString ?? `postgres:///${encodeURI(database ?? '')}?${query.toString()}`;
  return { url, credentials: { ...(password && { password }), ...(ssl !== undefined && { ssl }) } };
}

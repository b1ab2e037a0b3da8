/** Stands between the fleet and Postgres, so that a fault can be aimed at one statement. */

import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

/** A prepared statement's name. Its text follows where it is parsed, and nothing where it is run. */
const PREPARED = /(daybook_\d+)\0([^\0]*)/g;

const STALE_BATCH = 'the bank has changed since this batch was decided';

/** One connection of one of the fleet's processes. */
export class Link {
  role = '';
  pid = 0;
  /** Its transaction has asked for a bank's lock or a gate's, and so is there to write. */
  isWriting = false;
  #isSilent = false;
  readonly #client: Socket;
  readonly #server: Socket;
  readonly #prepared = new Map<string, string>();

  constructor(client: Socket, server: Socket) {
    this.#client = client;
    this.#server = server;
    for (const socket of [client, server]) socket.on('error', () => undefined);
    server.pipe(client);
    server.on('close', () => this.#isSilent || client.end());
    client.on('close', () => this.#isSilent || server.end());
  }

  get isDropped(): boolean {
    return this.#client.destroyed;
  }

  forward(bytes: Buffer): void {
    if (!this.#isSilent) this.#server.write(bytes);
  }

  /** From now on nothing passes either way, not even the end of the connection. */
  silence(): void {
    this.#isSilent = true;
    this.#server.unpipe(this.#client).resume();
  }

  /** What the client has sent, and the text of the prepared statements in it, which travels only the first time. */
  spell(bytes: Buffer): string {
    const sent = bytes.toString('latin1');
    const texts = [...sent.matchAll(PREPARED)].map(([, name = '', text = '']) => {
      if (!this.#prepared.has(name)) this.#prepared.set(name, text);
      return this.#prepared.get(name);
    });
    return [sent, ...texts].join('\n');
  }

  /** Postgres gets the statement in hand. Its answer ends the connection instead of arriving. */
  loseReply(): void {
    this.#server.unpipe(this.#client);
    this.#server.once('data', () => this.#client.destroy()).resume();
  }

  hold(): void {
    this.#server.cork();
  }

  /** The statement in hand reaches Postgres late. */
  async delay(milliseconds: number): Promise<void> {
    this.hold();
    await sleep(milliseconds);
    this.#server.uncork();
  }
}

export interface Ambush {
  readonly awaits: (link: Link, statement: string) => boolean;
  /** Called before the statement is passed on. */
  readonly spring: (link: Link) => void;
}

export class Proxy {
  /** Each springs once. */
  readonly ambushes = new Set<Ambush>();
  /** How often the bank's version has refused a batch. */
  staleBatches = 0;
  readonly #links = new Set<Link>();
  readonly #listener = createServer({ noDelay: true });

  /** Gives the database's URL by way of the proxy. */
  async listen(database: string, address = '127.0.0.1'): Promise<string> {
    const url = new URL(database);
    const port = Number(url.port);
    this.#listener.on('connection', (client) =>
      this.#join(client, connect({ host: '127.0.0.1', port, noDelay: true })),
    );
    await once(this.#listener.listen(0, address), 'listening');
    url.hostname = address;
    url.port = String((this.#listener.address() as AddressInfo).port);
    return url.href;
  }

  /** Nothing more reaches Postgres on any other connection that is open now. */
  holdAllBut(spared: Link): void {
    for (const link of this.#links) if (link !== spared) link.hold();
  }

  silenceAll(): void {
    for (const link of this.#links) link.silence();
  }

  close(): void {
    this.#listener.close();
  }

  #join(client: Socket, server: Socket): void {
    const link = new Link(client, server);
    this.#links.add(link);
    client.on('close', () => this.#links.delete(link));
    client.on('data', (bytes) => {
      const text = link.spell(bytes);
      const [, role, pid] = link.pid ? [] : (/daybook (\w+) (\d+)/.exec(text) ?? []);
      if (role) Object.assign(link, { role, pid: Number(pid) });
      if (text.includes('advisory_xact_lock')) link.isWriting = true;
      const ambush = [...this.ambushes].find(({ awaits }) => awaits(link, text));
      if (ambush && this.ambushes.delete(ambush)) ambush.spring(link);
      if (/\b(commit|rollback)\0/i.test(text)) link.isWriting = false;
      link.forward(bytes);
    });
    server.on('data', (bytes) => void (this.staleBatches += Number(bytes.includes(STALE_BATCH))));
  }
}

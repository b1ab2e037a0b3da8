/**
 * Two hosts, as network namespaces. The whole run moves into a new one, which is the first host, so that it changes
 * nothing of the machine's network and reaches nothing on it. A namespace has no name, and ends with its last process.
 */

import { execFileSync, spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { networkInterfaces } from 'node:os';

const HAS_MOVED = 'CHAOS_IN_OWN_NETWORK';

/** The second host's links: one to Postgres and the receiver, and one on which clients reach its web process. */
const WIRES = ['back', 'front'] as const;

export type Wire = (typeof WIRES)[number];

const NOBODY = '02:00:00:00:00:ff';

let hostsMade = 0;

/** Runs this program again in a namespace of its own, and exits as that does. There, it returns. */
export async function enterOwnNetwork(): Promise<void> {
  if (process.env[HAS_MOVED] && Object.keys(networkInterfaces()).length === 0)
    return ip([], 'link set lo up');
  const flags = ['--net', ...(process.getuid?.() === 0 ? [] : ['--map-current-user', '--keep-caps'])];
  const { status, stderr, error } = spawnSync('unshare', [...flags, 'ip', 'link'], { encoding: 'utf8' });
  if (status !== 0) {
    console.error(
      `Two hosts need unshare, nsenter, ip and network namespaces: ${error?.message ?? stderr.trim()}`,
    );
    process.exit(2);
  }
  const env = { ...process.env, [HAS_MOVED]: '1' };
  const run = spawn('unshare', [...flags, ...process.argv], { env, stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => run.kill(signal));
  await once(run, 'exit');
  process.exit(run.exitCode ?? 1);
}

function ip(launcher: readonly string[], command: string): void {
  const [program = '', ...words] = [...launcher, 'ip', ...command.split(' ')];
  execFileSync(program, words);
}

export class SecondHost {
  /** Runs the command that follows it on this host. */
  readonly launcher: readonly string[];
  readonly #number = (hostsMade += 1);
  /** Keeps the namespace, until it is killed or this process ends. */
  readonly #keeper: ChildProcess;

  private constructor(keeper: ChildProcess) {
    this.#keeper = keeper;
    this.launcher = ['nsenter', `--net=/proc/${keeper.pid}/ns/net`];
    for (const wire of WIRES) {
      const name = this.#nameOf(wire);
      ip([], `link add name ${name} type veth peer name ${name} netns ${keeper.pid}`);
      for (const [end, launcher] of [[], this.launcher].entries()) {
        ip(launcher, `address add ${this.#addressOf(wire, end)}/24 dev ${name}`);
        ip(launcher, `link set ${name} up`);
      }
    }
  }

  static async start(): Promise<SecondHost> {
    if (!process.env[HAS_MOVED]) throw new Error('The run is not in a network of its own');
    const keeper = spawn('unshare', ['--net', 'cat'], { stdio: ['pipe', 'pipe', 'inherit'] });
    keeper.stdin.write('ready');
    await once(keeper.stdout, 'data');
    return new SecondHost(keeper);
  }

  get firstHostAddress(): string {
    return this.#addressOf('back', 0);
  }

  get webAddress(): string {
    return this.#addressOf('front', 1);
  }

  /** Each end sends its packets to nobody, so they are lost with no error. Gives the way to mend it. */
  cut(wire: Wire): () => void {
    const atBothEnds = (verb: string, rest = ''): void => {
      for (const [end, launcher] of [[], this.launcher].entries())
        ip(launcher, `neighbour ${verb} ${this.#addressOf(wire, 1 - end)} dev ${this.#nameOf(wire)}${rest}`);
    };
    atBothEnds('replace', ` lladdr ${NOBODY}`);
    return () => atBothEnds('delete');
  }

  remove(): void {
    this.#keeper.kill();
  }

  #nameOf(wire: Wire): string {
    return `${wire}${this.#number}`;
  }

  #addressOf(wire: Wire, end: number): string {
    return `10.${this.#number % 256}.${WIRES.indexOf(wire)}.${end + 1}`;
  }
}

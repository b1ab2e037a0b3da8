import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect } from 'chai';
import { sql } from 'slonik';
import { joinCluster } from '#src/local/membership.js';
import { openPool } from '#src/postgres/driver/pool.js';
import { queryOnce } from '../support/database.js';
import { failureOf, until } from '../support/waiting.js';

/** Prints the address, and holds it until its input ends. Ctrl-C only makes it say so. */
const USER = `
  import { databaseAddress } from '${import.meta.resolve('#src/local/address.js')}';
  process.on('SIGINT', () => console.log('interrupted'));
  const address = await databaseAddress();
  console.log(address.url);
  process.stdin.resume().on('end', () => address.release());
`;

const NODE_ARGS = ['--input-type=module', '--eval', USER];

describe('the private cluster', () => {
  const started = [];
  let parent, home, folder, pidFile;

  async function startUser(env = {}) {
    const child = spawn(process.execPath, NODE_ARGS, {
      env: { ...process.env, DAYBOOK_HOME: home, ...env },
      stdio: ['pipe', 'pipe', 'inherit'],
      detached: true,
    });
    started.push(child);
    const exited = once(child, 'exit');
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    const nextLine = async () => (await lines.next()).value;
    return { child, nextLine, url: await nextLine(), leave: () => (child.stdin.end(), exited) };
  }

  const refusalWith = (env) =>
    spawnSync(process.execPath, NODE_ARGS, {
      env: { ...process.env, DAYBOOK_HOME: home, ...env },
      encoding: 'utf8',
    }).stderr;
  const isRunning = () => fs.existsSync(pidFile);
  const serverPid = () => Number.parseInt(fs.readFileSync(pidFile, 'utf8'));
  const kept = (url) => queryOnce(url, 'table kept');
  const keepers = () => fs.readdirSync(join(folder, 'keeper'));

  before(async () => {
    // Closed to other users, as root's home is; and a path too long for a socket.
    parent = fs.mkdtempSync('/tmp/daybook-home-');
    home = join(parent, "Zoë's projects & more", 'x'.repeat(110));
    folder = join(home, 'postgres');
    pidFile = join(folder, 'data/postmaster.pid');
    fs.mkdirSync(join(folder, 'unfinished-left/base'), { recursive: true });
    const users = await Promise.all([startUser(), startUser(), startUser()]);
    await queryOnce(users[0].url, 'create table kept as select 1 as n');
    for (const { url } of users)
      expect(await kept(url), 'racing first users share one server').to.eql([{ n: 1 }]);
    await Promise.all(users.map((user) => user.leave()));
  });

  afterEach(async () => {
    for (const child of started.splice(0)) child.stdin.end();
    await until(() => !isRunning() && keepers().length === 0);
  });

  after(() => fs.rmSync(parent, { recursive: true }));

  it('is left alone when there is a DATABASE_URL', async () => {
    const user = await startUser({ DATABASE_URL: 'postgres://given', DAYBOOK_HOME: join(parent, 'unused') });
    expect(user.url).to.equal('postgres://given');
    expect(fs.existsSync(join(parent, 'unused'))).to.equal(false);
  });

  it('is durable, UTF8, off the network, closed to other users and unseen by git', async () => {
    const { url } = await startUser({ PGPORT: '1', PGDATA: '/nowhere', LANG: 'xx_XX' });
    const pool = await openPool({ url, role: 'test' }, 1);
    const settings = await pool.anyFirst(sql.unsafe`select current_setting(name) from unnest(
      array['fsync', 'synchronous_commit', 'server_encoding', 'listen_addresses']) as name`);
    await pool.end();
    expect(settings).to.eql(['on', 'on', 'UTF8', '']);
    for (const closed of [folder, parent]) expect(fs.statSync(closed).mode & 0o777).to.equal(0o700);
    spawnSync('git', ['init', parent]);
    const git = spawnSync('git', ['status', '--porcelain'], { cwd: parent, encoding: 'utf8' });
    expect([git.status, git.stdout]).to.eql([0, '']);
  });

  it('outlives the user that started it, and has stopped when the last one exits', async () => {
    const [first, second] = [await startUser(), await startUser()];
    await first.leave();
    expect(await kept(second.url)).to.eql([{ n: 1 }]);
    await second.leave();
    expect(isRunning()).to.equal(false);
  });

  it('does not hear a Ctrl-C, and stops when its last user is killed', async () => {
    const user = await startUser();
    const [pid, onDuty] = [serverPid(), keepers()];
    process.kill(-Number(user.child.pid), 'SIGINT');
    expect(await user.nextLine()).to.equal('interrupted');
    expect(await kept(user.url)).to.eql([{ n: 1 }]);
    expect([serverPid(), keepers()]).to.eql([pid, onDuty]);
    process.kill(-Number(user.child.pid), 'SIGKILL');
    await until(() => !isRunning() && keepers().length === 0);
    // A killed user cannot remove its own link to the long path.
    fs.rmSync(join(new URL(user.url).searchParams.get('host'), '../..'), { recursive: true });
  });

  it('serves a user who arrives as the last one leaves', async () => {
    let address = await joinCluster(folder);
    for (const lead of [0, 2, 10]) {
      const leaving = address.release();
      await new Promise((resolve) => setTimeout(resolve, lead));
      address = await joinCluster(folder);
      await leaving;
      expect(await kept(address.url)).to.eql([{ n: 1 }]);
    }
    await address.release();
  });

  it('starts again under its users after the server is killed', async () => {
    const { url } = await startUser();
    const killed = serverPid();
    process.kill(killed, 'SIGKILL');
    await until(() => kept(url).catch(() => false));
    expect(serverPid()).not.to.equal(killed);
  });

  it('keeps its server through the death of its keeper, and still stops', async () => {
    const user = await startUser();
    const [pid, [dead]] = [serverPid(), keepers()];
    process.kill(Number.parseInt(dead), 'SIGKILL');
    await until(() => keepers().some((name) => name !== dead));
    expect(serverPid()).to.equal(pid);
    await user.leave();
    expect(isRunning()).to.equal(false);
  });

  it('clears what a power cut leaves, and signals no program that now has the old pid', async () => {
    const { uid, gid } = fs.statSync(join(folder, 'data'));
    const bystander = spawn('cat', { uid, gid, cwd: '/' });
    started.push(bystander);
    for (const name of ['postmaster.pid', '.s.PGSQL.5432.lock']) {
      fs.writeFileSync(join(folder, 'data', name), `${bystander.pid}\n\n\n\n\n\n\nready\n`);
    }
    const user = await startUser();
    expect(await kept(user.url)).to.eql([{ n: 1 }]);
    await user.leave();
    expect(bystander.signalCode).to.equal(null);
    expect(fs.readdirSync(folder).filter((name) => name.startsWith('unfinished'))).to.eql([]);
  });

  it('names the command to run when the Postgres that made the data is missing', () => {
    const old = join(parent, 'old');
    fs.mkdirSync(join(old, 'postgres/data'), { recursive: true });
    fs.writeFileSync(join(old, 'postgres/data/PG_VERSION'), '99\n');
    expect(refusalWith({ DAYBOOK_HOME: old, DAYBOOK_POSTGRES_BIN: '' })).to.match(
      /made by Postgres 99[^]*scripts\/setup'? 99\n/,
    );
  });

  it('stops a server whose folder was deleted', async () => {
    const copy = join(parent, 'copy');
    spawnSync('cp', ['-R', folder, copy]);
    const address = await joinCluster(copy);
    expect(await kept(address.url), 'a copy of a stopped cluster starts').to.eql([{ n: 1 }]);
    const ended = failureOf(queryOnce(address.url, 'select pg_sleep(600)'));
    await until(
      async () =>
        (await queryOnce(address.url, "select from pg_stat_activity where wait_event = 'PgSleep'"))[0],
    );
    fs.rmSync(copy, { recursive: true });
    await address.release();
    expect((await ended).message).to.match(/terminated/);
  });

  it('never replaces damaged data', async () => {
    const damaged = join(parent, 'damaged');
    fs.mkdirSync(join(damaged, 'data/base'), { recursive: true });
    expect((await failureOf(joinCluster(damaged))).message).to.match(/is damaged/);
    expect(fs.readdirSync(join(damaged, 'data'))).to.eql(['base']);
  });

  it("refuses a folder that is another user's", async function () {
    if (process.getuid() !== 0) this.skip();
    const planted = join(parent, 'planted');
    fs.mkdirSync(planted);
    fs.chownSync(planted, 12345, 12345);
    expect((await failureOf(joinCluster(planted))).message).to.match(/belongs to another user/);
  });
});

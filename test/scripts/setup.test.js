import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect } from 'chai';

/** An installed package on a machine with no Postgres, whose package managers are stand-ins that log calls. */
describe('scripts/setup', () => {
  let root;
  const at = (...names) => join(root, ...names);
  const program = (path, body) => fs.writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });

  function setup({ uid, managers, broken = [], env = {} }) {
    program(at('bin/id'), `echo ${uid}`);
    for (const name of managers) {
      const act = broken.includes(name)
        ? 'exit 1'
        : `case "$*" in *postgresql*) ln -s packaged '${at('postgres')}';; esac`;
      program(at('bin', name), `echo ${name} "$@" >> '${at('calls')}'\n${act}`);
    }
    const { status, stderr } = spawnSync('/bin/sh', [at('scripts/setup')], {
      env: { PATH: at('bin'), HOME: root, DAYBOOK_POSTGRES_BIN: at('postgres'), ...env },
      input: 'yes\n',
      encoding: 'utf8',
    });
    return { status, stderr, calls: fs.readFileSync(at('calls'), 'utf8') };
  }

  beforeEach(() => {
    root = fs.mkdtempSync(join(tmpdir(), 'daybook-setup-'));
    fs.chmodSync(root, 0o755);
    for (const name of ['bin', 'scripts', 'packaged']) fs.mkdirSync(at(name));
    fs.writeFileSync(at('calls'), '');
    fs.copyFileSync('scripts/setup', at('scripts/setup'));
    fs.symlinkSync(resolve('dist'), at('dist'));
    fs.symlinkSync(process.execPath, at('bin/node'));
    for (const name of ['dirname', 'env', 'ln', 'rm', 'tail', 'uname']) {
      fs.symlinkSync(['/usr/bin', '/bin'].map((bin) => join(bin, name)).find(fs.existsSync), at('bin', name));
    }
    program(at('packaged/initdb'), '');
    program(at('packaged/postgres'), 'echo "postgres (PostgreSQL) 17.2"');
  });

  afterEach(() => fs.rmSync(root, { recursive: true }));

  it('installs with conda unasked, and is silent the second time', () => {
    const machine = { uid: 1000, managers: ['micromamba', 'apt-get', 'sudo'] };
    const { status, calls } = setup(machine);
    expect(status).to.equal(0);
    expect(calls).to.match(/^micromamba create .* conda-forge postgresql=17\n$/);
    expect(setup(machine)).to.eql({ status: 0, stderr: '', calls });
  });

  it('tries the next package manager when one fails', () => {
    const { status, calls } = setup({ uid: 1000, managers: ['conda', 'brew'], broken: ['conda'] });
    expect(status).to.equal(0);
    expect(calls).to.match(/^conda .*\nbrew install postgresql@17\n$/);
  });

  it('uses apt as root with no question and no sudo', () => {
    const { status, calls } = setup({ uid: 0, managers: ['apt-get', 'sudo'] });
    expect(status).to.equal(0);
    expect(calls).to.match(/^apt-get update\napt-get install .* postgresql\n$/);
  });

  it('never uses sudo where it cannot ask, and takes Postgres 13 for none', () => {
    program(at('packaged/postgres'), 'echo "postgres (PostgreSQL) 13.9"');
    fs.symlinkSync('packaged', at('postgres'));
    const { status, stderr, calls } = setup({ uid: 1000, managers: ['apt-get', 'sudo'] });
    expect([status, calls]).to.eql([1, '']);
    expect(stderr).to.contain('sudo apt-get install postgresql\n');
  });

  it('installs no server when there is a DATABASE_URL', () => {
    const result = setup({ uid: 0, managers: ['apt-get'], env: { DATABASE_URL: 'postgres://given' } });
    expect(result).to.eql({ status: 0, stderr: '', calls: '' });
  });
});

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { COMMANDS } from '#src/core/commands/kinds.js';
import { documentOf } from '#src/http/openapi.js';
import { ROUTES } from '#src/http/routes.js';
import { inputFields } from '#src/operations/input.js';
import { perform } from '#src/operations/operation.js';
import { may, ROLES, rolesWith } from '#src/operations/roles.js';
import { NAMED_OPERATIONS } from '#src/operations/table.js';
import { failureOf } from '../support/waiting.js';

const SURFACES = ['route', 'cli'];

describe('the operations', () => {
  it('each have a permission, which keeps a viewer from every change', () => {
    for (const [name, { kind, permission }] of NAMED_OPERATIONS) {
      expect(rolesWith(permission), name).to.be.an('array').that.includes('admin');
      expect(may('viewer', permission), name).to.equal(kind === 'read');
    }
  });

  it('each refuse a role that lacks the permission, before they read anything', async () => {
    for (const [name, operation] of NAMED_OPERATIONS) {
      for (const role of ROLES.filter((each) => !may(each, operation.permission))) {
        const call = { caller: { person: 'someone', role, bank_id: null } };
        expect((await failureOf(perform(operation, call, {}))).code, `${name} as ${role}`).to.equal(
          'forbidden',
        );
      }
    }
  });

  it('are each on every surface, or say why not', () => {
    for (const [name, operation] of NAMED_OPERATIONS) {
      for (const surface of SURFACES) {
        const { absent, path, words } = operation[surface] ?? {};
        expect(absent ?? path ?? words, `${name} on ${surface}`).to.be.a('string').that.is.not.empty;
      }
      expect(
        ROUTES.some((route) => route.name === name),
        name,
      ).to.equal(!operation.route.absent);
    }
  });

  it("include each of the core's commands, once", () => {
    for (const [kind, command] of Object.entries(COMMANDS))
      expect(
        NAMED_OPERATIONS.filter(([, each]) => each.command === command),
        kind,
      ).to.have.length(1);
  });

  it('name in their paths and arguments only fields that their inputs have', () => {
    for (const [name, operation] of NAMED_OPERATIONS) {
      const { route, cli } = operation;
      const named = [...(route.path?.match(/(?<=:)\w+/g) ?? []), ...(cli.arguments ?? [])];
      expect(
        inputFields(operation).map((field) => field.name),
        name,
      ).to.include.members(named);
    }
  });

  it('give an OpenAPI document with no nameless recursive schema, which clients cannot compile', async () => {
    const { components } = await documentOf(ROUTES);
    expect(Object.keys(components.schemas).filter((name) => name.startsWith('__'))).to.eql([]);
  });

  it('load without the database driver or the web server', async () => {
    const program = `
      await import('#src/operations/table.js');
      const { createRequire } = await import('node:module');
      console.log(Object.keys(createRequire(import.meta.url).cache).join('\\n'));`;
    const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program]);
    expect(stdout).not.to.match(/node_modules\/(pg|pg-boss|slonik|express|pino)\//);
  });
});

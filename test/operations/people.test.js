import { execFileSync } from 'node:child_process';
import { expect } from 'chai';
import { spellingsOf } from '#src/cli/declare/operations.js';
import { programFor } from '#src/cli/program.js';
import { PAGES, WITHOUT_FORM } from '#src/console/pages/table.js';
import { inputFields } from '#src/operations/input.js';
import { NAMED_OPERATIONS } from '#src/operations/table.js';

describe('every operation, on the surfaces for people', () => {
  it('is a command under each of its spellings, or says why not', async () => {
    for (const [name, operation] of NAMED_OPERATIONS) {
      expect(operation.cli.absent ?? operation.cli.words, name).to.match(/\w/);
      for (const { words, arguments: positions = [], byHand } of spellingsOf(operation)) {
        let command = await programFor(words.split(' '));
        for (const word of words.split(' ')) command = command?.commands.find((each) => each.name() === word);
        const flags = command?.options.map(({ long }) => long) ?? [];
        expect(flags, `daybook ${words}`).to.include('--json');
        if (byHand) continue;
        expect(
          inputFields(operation).map((field) => field.name),
          name,
        ).to.include.members(positions);
        if (operation.kind !== 'read') expect(flags, name).to.include.members(['--by', '--key']);
      }
    }
  });

  it('has a form in the console if it changes anything, or a reason why not, and never both', () => {
    const forms = PAGES.flatMap(({ actions = {} }) => Object.entries(actions));
    for (const [name, operation] of NAMED_OPERATIONS.filter(([, { kind }]) => kind !== 'read')) {
      const own = forms.filter(([does, { drawing }]) =>
        drawing ? drawing.operation === operation : does === name,
      );
      expect(own.length > 0, `${name} is named on a page`).to.equal(!WITHOUT_FORM[name]);
      for (const [, { permission }] of own) expect(permission, name).to.equal(operation.permission);
    }
    expect(NAMED_OPERATIONS.map(([name]) => name)).to.include.members(Object.keys(WITHOUT_FORM));
  });

  it('has its help printed without loading the database driver or the web server', () => {
    const script = `
      import { createRequire } from 'node:module';
      import { programFor } from '#src/cli/program.js';
      await programFor(['pay', '--help']);
      console.log(Object.keys(createRequire(import.meta.url).cache).join('\\n'));`;
    const loaded = execFileSync(process.execPath, ['--input-type=module', '-e', script], {
      encoding: 'utf8',
    });
    expect(loaded)
      .to.match(/node_modules.yaml/)
      .and.not.match(/node_modules.(pg|express)\W/);
  });
});

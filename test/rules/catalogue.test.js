import { expect } from 'chai';
import { Catalogue } from '#src/rules/catalogue.js';
import { InvalidInput } from '#src/values/errors.js';
import { savings, z } from '#src/rules/index.js';

describe('the catalogue', () => {
  it('pins a bare name to its newest version, and keeps kinds apart', () => {
    const catalogue = new Catalogue([10, 9].map((version) => ({ ...savings, version })));
    const pins = ['savings', 'savings@1', 'savings@2', 'tracking'].map((name) => catalogue.pin(name));
    expect(pins).to.deep.equal(['savings@10', 'savings@1', undefined, undefined]);
    expect(catalogue.pin('tracking', 'policy')).to.equal('tracking@1');
  });

  for (const [change, message] of [
    [{ version: 1 }, 'the product savings@1 is defined twice'],
    [{ kind: undefined }, 'must come from defineProduct'],
    [{ name: 'My Saver' }, 'name: must be snake_case'],
    [{ version: 1.5 }, 'version:'],
    [{ day: undefined }, 'the product savings@2: day: must be a function'],
    [{ preposting: () => [] }, 'preposting'],
    [{ state: {} }, 'state: must be a zod schema'],
    [{ state: z.object({ count: z.int() }) }, 'state: must parse {}'],
    [{ parameters: (kinds) => ({ rate: kinds.percent }) }, 'parameters: rate: must be a zod schema'],
    [{ parameters: (kinds) => ({ rules: kinds.rate }) }, 'parameters: rules: is reserved'],
    [{ parameters: (kinds) => kinds.percent() }, 'parameters: kinds.percent is not a function'],
  ]) {
    it(`refuses a definition: ${message}`, () => {
      expect(() => new Catalogue([{ ...savings, version: 2, ...change }])).to.throw(InvalidInput, message);
    });
  }
});

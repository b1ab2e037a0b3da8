import { expect } from 'chai';
import { accountId, bankName, shortText, subjectName } from '#src/values/names.js';

const accepts = (schema, text) => schema.safeParse(text).success;

describe('names and short text', () => {
  it('never hold what Postgres or a terminal would take amiss', () => {
    for (const schema of [accountId, bankName, shortText, subjectName]) {
      expect(accepts(schema, 'Épargne 2.5% (new)')).to.equal(true);
      for (const text of ['a\0', 'a\nb', 'a\x1b', 'a\uD800', 'a'.repeat(501)]) {
        expect(accepts(schema, text), JSON.stringify(text)).to.equal(false);
      }
    }
  });

  it("keep a bank's name to one segment of a path", () => {
    expect(['a/b', '..', '', 'a..b'].map((name) => accepts(bankName, name))).to.deep.equal([
      false,
      false,
      false,
      true,
    ]);
  });
});

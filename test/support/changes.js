/** Reading a bank's changes, each of which is held to its documented shape. */

import { expect } from 'chai';
import { Change, readChanges } from '#src/postgres/changes/feed.js';
import { typesIn } from '#src/values/change-types.js';

/** Each call gives the changes of these types that are new since the last. */
export function follow(bank, patterns = ['*'], limit = 1000) {
  let after = 0;
  return async () => {
    const changes = [];
    for (let more = true; more;) {
      const page = await readChanges(bank, { after, limit }, typesIn(patterns));
      changes.push(...page.data);
      [after, more] = [Number(page.next), page.has_more];
    }
    for (const change of changes) expect(Change.parse(change)).to.eql(change);
    return changes;
  };
}

/** Each as its type and its account, then these fields of its data where it has them. */
export function told(changes, ...fields) {
  return changes.map(({ type, account, data }) =>
    [type, account, ...fields.map((field) => data[field])]
      .filter((part) => (part ?? null) !== null)
      .join(' '),
  );
}

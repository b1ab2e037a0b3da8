import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect } from 'chai';

/** SHA-256 of each migration that has been released. A release adds its own here, and none is ever changed. */
const RELEASED = {
  'bank/001_record.sql': '2d0be875b98e966dfec8dfdbbe0c933f27f80e316b916aee3c112c3c5459b79d',
  'bank/002_books.sql': '8f6c41d0ccd31352ea00449be7a534e62026cc064ba64e52304faa14940c7978',
  'bank/003_routines.sql': '3659987b8b4a5abb856787dd10cc55eac6d05cd8067106e31b818a7a48f3afdd',
  'bank/004_gates.sql': '25cf284e15ea327d1b7ac16fb73eed449f493db826504bb1c336c5188f39248b',
  'registry/001_banks.sql': 'db703bb86b95f3219d0a3ec920c03b58d67a32fe8d17a50620db1f20428e63c6',
  'registry/002_tokens.sql': '17f9f67dd1167a1459cb04e7ee7fd5633c89f10e5e38d290304cd781e083e677',
  'registry/003_schedules.sql': '0abc25bbc17a5a8b3d9ccd773c404a5fd615e18b51a8d949708cef89f36a0a68',
  'registry/004_sessions.sql': '23e27c9803347ed7ac4bdb2367c8d75772e7f51fb23516a801effbf7b205895b',
};

describe('a released migration', () => {
  for (const [name, hash] of Object.entries(RELEASED)) {
    it(`never changes: ${name}`, () => {
      const text = readFileSync(new URL(`../../migrations/${name}`, import.meta.url));
      const advice = 'Databases have already run it, so put the change in a new migration';
      expect(createHash('sha256').update(text).digest('hex'), advice).to.equal(hash);
    });
  }
});

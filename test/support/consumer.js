/** A program that follows a bank's changes, and keeps them with its cursor in one file: `node consumer.js URL TOKEN FILE`. */

import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const [url, token, file] = process.argv.slice(2);
const kept = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : { after: '0', changes: [] };

for (;;) {
  const headers = { authorization: `Bearer ${token}` };
  const response = await fetch(`${url}/changes?after=${kept.after}&limit=40`, { headers });
  const { data = [], next = kept.after, has_more } = await response.json();
  if (next !== kept.after) {
    Object.assign(kept, { after: next, changes: [...kept.changes, ...data] });
    writeFileSync(`${file}.new`, JSON.stringify(kept));
    renameSync(`${file}.new`, file);
  }
  if (!has_more) await sleep(20);
}

/** A schedule keeps a copy of each file that its document names, so no worker reads a path that someone gave. */

import { mkdtemp, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sql } from 'slonik';
import { z } from 'zod';
import type { Session } from '../../postgres/driver/pool.js';
import { InvalidInput } from '../../values/errors.js';
import { documentOf, locateIn, type Document } from '../../scenario/document.js';
import { FILES, readStoredDocument, type Schedule } from './record.js';

const MAX_FILES_BYTES = 64 * 2 ** 20;

/** By the name that the document gives. */
export type Files = ReadonlyMap<string, Buffer>;

/** The files that `read` asks the document for. One that came in a request has none. */
export async function filesReadBy(
  document: Document,
  read: (noting: Document) => Promise<void>,
): Promise<Files> {
  const paths = new Map<string, string>();
  await read({
    ...document,
    locate(name) {
      const path = locateIn(document, name);
      paths.set(name, path);
      return path;
    },
  });
  const files = new Map<string, Buffer>();
  let bytes = 0;
  for (const [name, path] of paths) {
    bytes += (await stat(path)).size;
    if (bytes > MAX_FILES_BYTES) {
      throw new InvalidInput(
        `${path}: takes the schedule's files past the limit of ${MAX_FILES_BYTES / 2 ** 20} MiB. Run the scenario once, and schedule variants of its bank.`,
      );
    }
    files.set(name, await readFile(path));
  }
  return files;
}

export async function insertFiles(session: Session, scheduleId: number, files: Files): Promise<void> {
  for (const [name, content] of files)
    await session.query(
      sql.unsafe`insert into ${FILES} values (${scheduleId}, ${name}, ${sql.binary(content)})`,
    );
}

/** The stored files are laid out in a private folder, under numbers, while `use` runs. Wants the schedule's lock. */
export async function withStoredDocument<T>(
  session: Session,
  schedule: Schedule,
  use: (document: Document) => Promise<T>,
): Promise<T> {
  const document = documentOf(await readStoredDocument(session, schedule));
  const files = await session.any(sql.type(z.object({ name: z.string(), content: z.instanceof(Buffer) }))`
    select name, content from ${FILES} where schedule_id = ${schedule.id} order by name`);
  if (files.length === 0) return use(document);
  const folder = await freshFolder(schedule);
  const locate = (name: string): string =>
    join(folder, `file-${files.findIndex((file) => file.name === name) + 1}`);
  try {
    for (const { name, content } of files) await writeFile(locate(name), content);
    return await use({ ...document, folder, locate });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Any other folder of this schedule's was left by a worker that was killed. Another user's is theirs to remove. */
async function freshFolder({ id, created_at }: Schedule): Promise<string> {
  const prefix = `daybook-schedule-${id}-${created_at}-`;
  const left = (await readdir(tmpdir())).filter((name) => name.startsWith(prefix));
  await Promise.allSettled(left.map((name) => rm(join(tmpdir(), name), { recursive: true })));
  return mkdtemp(join(tmpdir(), prefix));
}

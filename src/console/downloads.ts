import type { z } from 'zod';
import { asCsv, type Sheet } from '../postgres/exports/exports.js';
import { asWorkbook } from '../postgres/exports/xlsx.js';
import { page, type Page, type Visit } from './page.js';

/** A page's rows as two more pages, at its address with `.csv` and `.xlsx`. `read` gives the file's name too. */
export function downloadsOf<Asked>(
  { name, path, section }: Pick<Page, 'name' | 'path' | 'section'>,
  asks: z.ZodType<Asked>,
  read: (visit: Visit<Asked>) => Promise<readonly [name: string, sheet: Sheet]>,
): Page[] {
  return ['csv', 'xlsx'].map((format) =>
    page({
      name: `${name}_${format}`,
      path: `${path}.${format}`,
      section,
      asks,
      async read(visit) {
        const [own, sheet] = await read(visit);
        const filename = `${own.replaceAll(/[^\p{L}\p{N} _-]/gu, '_')}.${format}`;
        if (format === 'csv') return { filename, chunks: asCsv(sheet) };
        const release = visit.web.claimWholeRead();
        return { filename, chunks: await asWorkbook({ [name]: sheet }).finally(release) };
      },
    }),
  );
}

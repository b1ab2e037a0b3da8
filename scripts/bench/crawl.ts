/** Finds the console's pages as a person would, by following links, so that a new page is timed and checked unaided. */

import type { Page } from '../../src/console/page.js';
import { PAGES } from '../../src/console/pages/table.js';

export interface Found {
  readonly page: Page;
  readonly path: string;
  readonly isDownload: boolean;
}

/** A page's HTML, or undefined where it has none to give. */
export type Read = (path: string) => Promise<string | undefined>;

const PATTERNS = PAGES.map((page) => {
  const own = page.path.replaceAll('.', '\\.').replaceAll(/:\w+/g, '[^/]+');
  return { page, pattern: new RegExp(`^/console/banks/[^/]+${own}$`) };
});

const ENTITIES: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'" };

function unescaped(html: string): string {
  return html.replaceAll(/&(amp|lt|gt|quot|#39);/g, (_, name: string) => ENTITIES[name] ?? '');
}

function linksIn(html: string): string[] {
  return [...html.matchAll(/<a [^>]*href="(\/console[^"#]*)/g)].map(([, path = '']) => unescaped(path));
}

/**
 * The first `each` addresses of every shape, which is a page with the names in its query, and all of `starts`.
 * Downloads are listed and not read.
 */
export async function crawl(read: Read, starts: readonly string[], each: number): Promise<Found[]> {
  const [paths, shapes] = [new Set(starts), new Map<string, number>()];
  const found: Found[] = [];
  for (const path of paths) {
    const { pathname, searchParams } = new URL(path, 'http://console.invalid');
    const page = PATTERNS.find(({ pattern }) => pattern.test(pathname))?.page;
    if (!page) continue;
    const shape = [page.path, ...new Set(searchParams.keys())].join(' ');
    const before = shapes.get(shape) ?? 0;
    if (!starts.includes(path)) {
      if (before >= each) continue;
      shapes.set(shape, before + 1);
    }
    const isDownload = /\.\w+$/.test(page.path) || searchParams.has('download');
    const html = isDownload ? '' : await read(path);
    if (html === undefined) continue;
    found.push({ page, path, isDownload });
    for (const link of linksIn(html)) paths.add(link);
  }
  return found;
}

/** The pages, other than downloads, to which nothing led. */
export function unreached(found: readonly Found[]): string[] {
  const missed = PAGES.filter(
    (page) => !/\.\w+$/.test(page.path) && !found.some((each) => each.page === page),
  );
  return missed.map(({ name }) => name);
}

/** Every posting, once, in order of id. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { Bank } from '../bank/bank.js';
import type { Paging } from '../bank/page.js';
import { horizonFor } from './horizon.js';
import { PostingView, readPostings } from './posting-views.js';

export const FeedPage = z.object({
  data: z.array(PostingView),
  next: z.string().describe('Give it as `after` for what follows, now or later. The feed has no last page'),
});

export async function readPostingFeed(
  bank: Bank,
  { after = 0, limit }: Paging,
): Promise<z.infer<typeof FeedPage>> {
  const horizon = await horizonFor(bank, after, limit);
  const data = await readPostings(
    bank,
    sql.fragment`where id > ${after} and id <= ${horizon} order by id limit ${limit}`,
  );
  return { data, next: String(data.at(-1)?.id ?? after) };
}

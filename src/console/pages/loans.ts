/** What a loan will collect, what it has missed, and what would end it. */

import { z } from 'zod';
import { day, parsed } from '../../operations/input.js';
import { found } from '../../operations/replies.js';
import { OPERATIONS } from '../../operations/table.js';
import { readAccountDetail } from '../../postgres/quotes/account-detail.js';
import { readSettlement, scheduleOf } from '../../postgres/quotes/stored.js';
import { accountId } from '../../values/names.js';
import { ask } from '../asking.js';
import { drawSchedule } from '../charts.js';
import { boxesFor } from '../forms.js';
import { page } from '../page.js';

const SETTLING = boxesFor(OPERATIONS.get_settlement).filter(({ name }) => name === 'on');

const On = z.object({ on: day.optional() });

export const loan = page({
  name: 'loan',
  path: '/loan',
  section: 'accounts',
  asks: z.object({ id: accountId, on: z.string().optional() }),
  async read({ bank, asked: { id, on } }) {
    const account = found(await readAccountDetail(bank, id), 'account', id);
    const repayments = await ask(bank, [], {}, () => scheduleOf(bank, id));
    return {
      title: `Schedule of ${id}`,
      account,
      repayments,
      charts: drawSchedule(repayments.answer, bank.currency.code),
      settling: await ask(bank, SETTLING, on ? { on } : {}, () =>
        readSettlement(bank, id, parsed(On, { on }).on),
      ),
    };
  },
});

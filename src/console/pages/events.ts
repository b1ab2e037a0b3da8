import { z } from 'zod';
import { ById, serialId } from '../../operations/input.js';
import { found } from '../../operations/replies.js';
import { OPERATIONS } from '../../operations/table.js';
import { readAgenda } from '../../postgres/history/agenda.js';
import { listEvents, readCascade, readLineage } from '../../postgres/history/events.js';
import { withHeadlines } from '../../postgres/history/headlines.js';
import { readReach } from '../../postgres/history/reach.js';
import { readTree } from '../../postgres/history/tree.js';
import { readBooked, readClose } from '../../postgres/ledger/close-views.js';
import { accountId, subjectName } from '../../values/names.js';
import { formOf } from '../forms.js';
import { LIVE, page, PAGE_SIZE, type Page } from '../page.js';

const events = page({
  name: 'events',
  path: '/events',
  section: 'events',
  asks: z.object({ kind: accountId.optional(), after: serialId.optional() }),
  async read({ bank, asked }) {
    const agenda = await readAgenda(bank);
    const { data, next } = await listEvents(bank, { ...asked, limit: PAGE_SIZE / 2 });
    return {
      title: 'Events',
      live: agenda.running.length > 0 ? LIVE.busy : LIVE.idle,
      ...agenda,
      events: await withHeadlines(bank, data),
      next,
    };
  },
});

/** A root's totals stop here. Past it, the day's close has the whole. */
const COUNTED = 100_000;

const event = page({
  name: 'event',
  path: '/events/:id',
  section: 'events',
  asks: ById.extend({ product: subjectName.optional(), after: accountId.optional() }).strip(),
  async read({ bank, asked: { id, product, after } }) {
    const lineage = await withHeadlines(bank, await readLineage(bank, id, 2));
    const [own, root] = [found(lineage[0], 'event', id), found(lineage.at(-1), 'event', id)];
    const cascade = found(await readCascade(bank, root.id, COUNTED), 'event', id);
    const isCut = Object.values(cascade.totals).some(
      (totals) => totals.reduce((sum, { count }) => sum + count, 0) === COUNTED,
    );
    const { payment } = cascade;
    const day =
      root.kind === 'day' && root.at !== null ? bank.calendar.dayOf(Date.parse(root.at)) : undefined;
    return {
      title: `Event ${id}`,
      live: root.status === 'pending' ? LIVE.idle : undefined,
      event: own,
      cascade,
      tree: await readTree(bank, root, own),
      reach: await readReach(bank, root.id, { product, after, limit: product ? PAGE_SIZE : PAGE_SIZE / 5 }),
      countedTo: isCut && COUNTED,
      close: day !== undefined && (await readClose(bank, day - 1)),
      booked: day !== undefined && isCut ? await readBooked(bank, day) : [],
      isReversible:
        payment?.status === 'done' && payment.id === id && !payment.reversed_by && !payment.reverses,
    };
  },
  actions: {
    reverse: formOf(OPERATIONS.reverse_payment, {
      about: ['payment', 'id'],
      without: ['force'],
      button: 'Reverse the payment',
      blanks: { amount: 'all that is left' },
      isOffered: ({ isReversible }) => isReversible === true,
    }),
  },
});

export const EVENT_PAGES: readonly Page[] = [events, event];

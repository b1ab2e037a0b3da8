import { z } from 'zod';
import { asOfNow, readGateAsOfNow } from '../../gates/as-of-now.js';
import { ById, serialId } from '../../operations/input.js';
import { found } from '../../operations/replies.js';
import { may } from '../../operations/roles.js';
import { OPERATIONS } from '../../operations/table.js';
import {
  awaits,
  listAwaiting,
  listMadeBy,
  listTroubled,
  listUndelivered,
} from '../../postgres/gates/inbox.js';
import { listEarlierAnswers, listGates } from '../../postgres/gates/views.js';
import { readTextOrNested } from '../../scenario/yaml.js';
import { formOf } from '../forms.js';
import { LIVE, page, PAGE_SIZE, type Page } from '../page.js';

const CARDS = 10;

const cursor = serialId.optional();

/** It is not live: a list that moved would put another gate's button under the pointer. */
const inbox = page({
  name: 'inbox',
  path: '/inbox',
  section: 'inbox',
  asks: z.object({ from: cursor, troubled: cursor, undelivered: cursor, own: cursor, after: cursor }),
  async read({ bank, actor, asked }) {
    const { data, next } = may(actor.role, 'resolve')
      ? await listAwaiting(bank, actor, { after: asked.from, limit: CARDS })
      : { data: [], next: null };
    const cards = [];
    for (const each of data)
      cards.push({ ...(await asOfNow(bank, each)), earlier: await listEarlierAnswers(bank, each) });
    return {
      title: 'Inbox',
      mine: { data: cards, next },
      troubled: await listTroubled(bank, { after: asked.troubled, limit: CARDS }),
      undelivered: await listUndelivered(bank, { after: asked.undelivered, limit: CARDS }),
      requests: await listMadeBy(bank, actor.by, { after: asked.own, limit: CARDS }),
      gates: await listGates(bank, { after: asked.after, limit: PAGE_SIZE / 2 }),
    };
  },
  actions: { redeliver: formOf(OPERATIONS.redeliver_message), discard: formOf(OPERATIONS.discard_message) },
});

const about = ['id', 'id'] as const;

const gate = page({
  name: 'gate',
  path: '/gates/:id',
  section: 'inbox',
  asks: ById.strip(),
  async read({ bank, actor, asked: { id } }) {
    const view = found(await readGateAsOfNow(bank, id), 'gate', id);
    const { intent, account, cause_id } = view;
    const open =
      intent === 'answer' && account !== null && cause_id !== null
        ? await listGates(bank, { cause_id, account, kind: 'question', status: 'open', limit: 1 })
        : undefined;
    return {
      title: `Gate ${id}`,
      live: view.status === 'resolved' && view.outcome === null ? LIVE.busy : undefined,
      gate: view,
      askedAgain: open?.data[0],
      isMine: may(actor.role, 'resolve') && awaits(view, actor),
    };
  },
  actions: {
    resolve: formOf(OPERATIONS.resolve_gate, {
      about,
      reads: ({ answer }) => ({ answer: answer && readTextOrNested('answer', answer) }),
    }),
    cancel: formOf(OPERATIONS.cancel_gate, { about }),
    retry: formOf(OPERATIONS.retry_gate, { about }),
    give_up: formOf(OPERATIONS.give_up_gate, { about }),
    acknowledge: formOf(OPERATIONS.acknowledge_gate, { about }),
  },
});

export const INBOX_PAGES: readonly Page[] = [inbox, gate];

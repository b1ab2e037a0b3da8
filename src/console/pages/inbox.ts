import { z } from 'zod';
import { readGateWithSchedule } from '../../gates/schedule.js';
import { ById, serialId } from '../../operations/input.js';
import { found } from '../../operations/replies.js';
import { may } from '../../operations/roles.js';
import { OPERATIONS } from '../../operations/table.js';
import { awaits, listAwaiting, listTroubled } from '../../postgres/gates/inbox.js';
import { listGates } from '../../postgres/gates/views.js';
import { readTextOrNested } from '../../scenario/yaml.js';
import { isSamePerson } from '../../values/people.js';
import { formOf } from '../forms.js';
import { LIVE, page, PAGE_SIZE, type Page } from '../page.js';

const CARDS = 10;

/** It is not live: a list that moved would put another gate's button under the pointer. */
const inbox = page({
  name: 'inbox',
  path: '/inbox',
  section: 'inbox',
  asks: z.object({ from: serialId.optional(), after: serialId.optional() }),
  async read({ bank, actor, asked }) {
    const mine = may(actor.role, 'resolve')
      ? await listAwaiting(bank, actor, { after: asked.from, limit: CARDS })
      : { data: [], next: null };
    return {
      title: 'Inbox',
      mine,
      troubled: await listTroubled(bank, CARDS),
      gates: await listGates(bank, { after: asked.after, limit: PAGE_SIZE / 2 }),
      isSamePerson,
    };
  },
});

const about = ['id', 'id'] as const;

const gate = page({
  name: 'gate',
  path: '/gates/:id',
  section: 'inbox',
  asks: ById.strip(),
  async read({ bank, actor, asked: { id } }) {
    const view = found(await readGateWithSchedule(bank, id), 'gate', id);
    return {
      title: `Gate ${id}`,
      live: view.status === 'resolved' && view.outcome === null ? LIVE.busy : undefined,
      gate: view,
      isMine: may(actor.role, 'resolve') && awaits(view, actor),
      isSamePerson,
    };
  },
  actions: {
    resolve: formOf(OPERATIONS.resolve_gate, {
      about,
      reads: ({ answer }) => ({ answer: answer && readTextOrNested('answer', answer) }),
    }),
    retry: formOf(OPERATIONS.retry_gate, { about }),
    give_up: formOf(OPERATIONS.give_up_gate, { about }),
    acknowledge: formOf(OPERATIONS.acknowledge_gate, { about }),
  },
});

export const INBOX_PAGES: readonly Page[] = [inbox, gate];

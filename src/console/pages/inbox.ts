import { z } from 'zod';
import { acknowledgeGate, giveUpGate, resolveGate, retryGate, type Acting } from '../../gates/decisions.js';
import { ById, serialId } from '../../operations/input.js';
import { found } from '../../operations/replies.js';
import { may, type Permission } from '../../operations/roles.js';
import { awaits, listAwaiting, listTroubled } from '../../postgres/gates/inbox.js';
import { listGates, readGate } from '../../postgres/gates/views.js';
import { readTextOrNested } from '../../scenario/yaml.js';
import type { Json } from '../../values/json.js';
import { isSamePerson } from '../../values/people.js';
import { LIVE, page, PAGE_SIZE, type Action, type Form, type Page, type Submission } from '../page.js';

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

type Asked = z.infer<typeof ById>;

function decision(
  permission: Permission,
  decide: (submission: Submission<Asked>, acting: Acting) => Promise<unknown>,
): Action<Asked> {
  return {
    permission,
    async run(submission) {
      const { web, actor, key } = submission;
      await web.inTurn(() => decide(submission, { ...actor, key }), 'decisions');
    },
  };
}

function resolutionOf({ answer, ...rest }: Form): Json {
  if (answer === undefined) return rest;
  return { ...rest, answer: readTextOrNested('answer', answer) };
}

const gate = page({
  name: 'gate',
  path: '/gates/:id',
  section: 'inbox',
  asks: ById.strip(),
  async read({ bank, actor, asked: { id } }) {
    const view = found(await readGate(bank, id), 'gate', id);
    return {
      title: `Gate ${id}`,
      live: view.status === 'resolved' && view.outcome === null ? LIVE.busy : undefined,
      gate: view,
      isMine: may(actor.role, 'resolve') && awaits(view, actor),
      isSamePerson,
    };
  },
  actions: {
    resolve: decision('resolve', ({ bank, asked, form }, acting) =>
      resolveGate(bank, asked.id, resolutionOf(form), acting),
    ),
    retry: decision('check', ({ bank, asked }, acting) => retryGate(bank, asked.id, acting)),
    give_up: decision('resolve', ({ bank, asked }, acting) => giveUpGate(bank, asked.id, acting)),
    acknowledge: decision('check', ({ bank, asked }, acting) => acknowledgeGate(bank, asked.id, acting)),
  },
});

export const INBOX_PAGES: readonly Page[] = [inbox, gate];

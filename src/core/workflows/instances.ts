/** The running instances that one batch has in hand, kept as true as if each item had been stored at once. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { Day } from '../../values/calendar/day.js';
import { arrayOf, asDate, column } from '../../postgres/driver/columns.js';
import type { Session } from '../../postgres/driver/pool.js';
import type { Json, Values } from '../../values/json.js';
import { table, type Bank } from '../../postgres/bank.js';
import type { Payment } from '../../postgres/ledger/payments.js';
import type { Account } from '../runner/account.js';
import { cancels, type Effects, type Mark } from '../runner/effects.js';
import { isSameWorkflow, type Instance } from '../runner/instance.js';

export interface ParkedStep {
  /** Its event, once it is stored. */
  readonly id?: number;
  readonly step: string;
  readonly data: Json;
}

export interface Running {
  readonly instance: Instance;
  readonly steps: readonly ParkedStep[];
}

/** A root's `data`. */
export interface InstanceData {
  readonly input: Values;
  /** It came from a scenario, or through a gate. */
  readonly approved: boolean;
}

const Stored = z.object({
  id: column.number,
  workflow: z.string(),
  account: z.string(),
  raised_by: z.string(),
  data: z.custom<InstanceData>(),
  has_approval: z.boolean(),
  steps: z.custom<ParkedStep[]>(),
});

const Activity = z.object({ name: z.string(), day: column.day, deferred_at: column.instant.nullable() });

export class Instances {
  readonly #session: Session;
  readonly #bank: Bank;
  readonly #today: Day;
  readonly #byAccount = new Map<string, Map<number, Running>>();
  readonly #lastActive = new Map<string, Day>();
  #paymentsSeen = 0;

  constructor(session: Session, bank: Bank, today: Day) {
    this.#session = session;
    this.#bank = bank;
    this.#today = today;
  }

  /** Reads what runs on these accounts, and when each was last used. */
  async load(wanted: readonly string[]): Promise<void> {
    const names = [...new Set(wanted)].filter((name) => !this.#byAccount.has(name));
    if (names.length === 0) return;
    for (const name of names) this.#byAccount.set(name, new Map());
    for (const row of await readRunning(this.#session, this.#bank, names)) {
      const { id, workflow, account, raised_by: startedBy, data, has_approval, steps } = row;
      const checked = data.approved || has_approval;
      const instance = { id, workflow, account, input: data.input, startedBy, checked };
      this.#byAccount.get(account)?.set(id, { instance, steps });
    }
    for (const { name, day, deferred_at } of await readActivity(this.#session, this.#bank, names)) {
      const deferred = deferred_at === null ? day : this.#bank.calendar.dayOf(deferred_at);
      if (!this.#lastActive.has(name)) this.#lastActive.set(name, Math.max(day, deferred));
    }
  }

  get(account: string, id: number): Running | undefined {
    return this.#byAccount.get(account)?.get(id);
  }

  all(): Instance[] {
    return [...this.#byAccount.values()].flatMap((each) =>
      [...each.values()].map(({ instance }) => instance),
    );
  }

  isRunning(account: string, workflow: string): boolean {
    const running = [...(this.#byAccount.get(account)?.values() ?? [])];
    return running.some(({ instance }) => isSameWorkflow(instance.workflow, workflow));
  }

  /** `payments` are all that the batch has accepted so far. */
  lastActive({ name }: Account, payments: readonly Payment[]): Day {
    for (const { payer, payee, deferred, reverses } of payments.slice(this.#paymentsSeen)) {
      if (reverses !== null) continue;
      if (payer) this.#lastActive.set(payer.name, this.#today);
      if (payee && !deferred) this.#lastActive.set(payee.name, this.#today);
    }
    this.#paymentsSeen = payments.length;
    return this.#lastActive.get(name) ?? this.#today;
  }

  /** Takes in one turn: the step that ran, and the effects since `mark`. */
  note(instance: Instance, ran: string | null, { parked, cancellations }: Effects, mark: Mark): void {
    const { id, account } = instance;
    const since = cancellations.slice(mark.cancellations).filter((each) => each.account === account);
    const stands = (step: string, index: number): boolean =>
      !since.some((each) => index < each.parkedBefore && cancels(each, step, id));
    const steps = (this.get(account, id)?.steps ?? []).filter(({ step }) => step !== ran && stands(step, -1));
    parked.slice(mark.parked).forEach(({ workflow, step, data }, index) => {
      if (workflow === null || !stands(step, mark.parked + index)) return;
      steps.push({ step, data: JSON.parse(data ?? 'null') as Json });
    });
    const running = this.#byAccount.get(account);
    if (steps.length > 0) running?.set(id, { instance, steps });
    else running?.delete(id);
  }
}

function readRunning(
  session: Session,
  bank: Bank,
  names: readonly string[],
): Promise<readonly z.infer<typeof Stored>[]> {
  const events = table(bank, 'events');
  return session.any(sql.type(Stored)`
    select root.*, live.steps, coalesce((
      select true from ${events} where root_id = root.id and parent_id is not null and status = 'done'
        and answer ->> 'outcome' = 'approved' limit 1), false) as has_approval
    from unnest(${arrayOf('text', names)}) wanted, lateral (
      select root_id, json_agg(json_build_object('id', id, 'step', step, 'data', data)
        order by step) as steps
      from ${events}
      where account = wanted and parent_id is not null and status in ('pending', 'waiting') and workflow is not null
        and kind || '' = 'continuation'
      group by root_id
    ) live, lateral (
      select id, workflow, account, raised_by, data from ${events} where id = live.root_id offset 0
    ) root`);
}

/** A deferred payment posts later and under another step, so it is found by its own row. */
function readActivity(
  session: Session,
  bank: Bank,
  names: readonly string[],
): Promise<readonly z.infer<typeof Activity>[]> {
  return session.any(sql.type(Activity)`${selectActivity(bank, arrayOf('text', names))}`);
}

/** `names` is an array. A fork knows of nothing before its start but what it noted then. */
export function selectActivity(bank: Bank, names: FragmentSqlToken): FragmentSqlToken {
  return sql.fragment`
    select name, coalesce((
        select booked_on from ${table(bank, 'postings')} where account_id = a.id and step = 'payment'
        order by account_id desc, id desc limit 1), active_on, greatest(first_day, ${asDate(bank.start)})) as day,
      (select at from ${table(bank, 'events')} where id = (
        select max(cause_id) from ${table(bank, 'payments')} where deferred and payer_id = a.id)) as deferred_at
    from unnest(${names}) wanted,
      lateral (select id, name, first_day, active_on from ${table(bank, 'accounts')} where name = wanted offset 0) a`;
}

/** Actions and changes of link, as a run of an account takes them again. */

import { z } from 'zod';
import { kindsFor } from '../../../rules/kinds.js';
import { formatDay } from '../../../values/calendar/day.js';
import { Refusal } from '../../../values/errors.js';
import type { Values } from '../../../values/json.js';
import type { PastAct } from '../../history.js';
import { ownHistory, type Account } from '../../runner/account.js';
import { productOf } from '../../runner/call.js';
import type { EventContext } from '../../runner/effects.js';
import type { Runner } from '../../runner/runner.js';

interface Relinked {
  readonly linked_account: string | null;
  readonly before: string | null;
}

/** The account without the link and the values that these acts gave it. */
export function beforeActs(account: Account, acts: readonly PastAct[]): Account {
  if (acts.length === 0) return account;
  const { own, linkedAccount } = account;
  const link = acts.find(({ kind }) => kind === 'link');
  const settings = own?.settings.filter(({ cause }) => !acts.some((act) => act.cause === cause));
  return {
    ...account,
    linkedAccount: link ? (JSON.parse(link.data) as Relinked).before : linkedAccount,
    own: ownHistory(own?.opening ?? null, settings?.length ? settings : null),
  };
}

/** Throws a Refusal if the rules would not have taken it. */
export function actAgain(runner: Runner, account: Account, context: EventContext, act: PastAct): void {
  if (act.kind === 'link')
    return runner.relink(account, context, (JSON.parse(act.data) as Relinked).linked_account);
  const { action: name, ...fields } = JSON.parse(act.data) as Values & { action: string };
  const refused = (why: string): Refusal =>
    new Refusal(
      'not_correctable',
      `The action ${name} of ${formatDay(context.today)} would have been refused: ${why}`,
    );
  const action = productOf(runner.rulebook, account).actions?.[name];
  const input = z.object(action?.input?.(kindsFor(runner.rulebook.currency)) ?? {}).safeParse(fields);
  if (!action || !input.success) throw refused(`the rules of ${account.name} have changed since`);
  try {
    runner.act(account, context, action, input.data);
  } catch (error) {
    throw error instanceof Refusal ? refused(error.message) : error;
  }
}

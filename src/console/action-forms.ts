/** The forms of the actions that an account's product declares. Their boxes follow from each action's own fields. */

import { z } from 'zod';
import { actionsOn } from '../operations/actions.js';
import type { Operation } from '../operations/operation.js';
import { found } from '../operations/replies.js';
import { OPERATIONS } from '../operations/table.js';
import { readAccount, type AccountView } from '../postgres/accounts/views.js';
import type { Bank } from '../postgres/bank/bank.js';
import { formOf } from './forms.js';
import type { Action, Submission } from './page.js';

const about = ['account', 'id'] as const;

/** By the action's name. */
export function actionFormsOf(bank: Bank, account: AccountView): Map<string, Action> {
  return new Map(
    actionsOn(bank, account).map(([name, declared]) => {
      const operation: Operation = {
        ...OPERATIONS.take_action,
        summary: declared.summary,
        input: (fields) => z.object(declared.input?.(fields) ?? {}),
      };
      return [name, formOf(operation, { about })];
    }),
  );
}

const anyAction = formOf(OPERATIONS.take_action, { about });

async function formSent({ bank, asked, form }: Submission<{ readonly id: string }>): Promise<Action> {
  const account = found(await readAccount(bank, asked.id), 'account', asked.id);
  return actionFormsOf(bank, account).get(form.action ?? '') ?? anyAction;
}

/** Where each of those forms is sent. The command itself refuses an action that the account does not have. */
export const takeAction: Action<{ readonly id: string }> = {
  ...anyAction,
  run: async (submission) => (await formSent(submission)).run(submission),
  preview: async (submission) => (await formSent(submission)).preview?.(submission),
};

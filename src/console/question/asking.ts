/** What sending the what-if form does: it asks the question now, or schedules it. */

import { z } from 'zod';
import { readFunded } from '../../analysis/fork/outlook.js';
import { lookUp } from '../../analysis/what-if/what-if.js';
import { parsed } from '../../operations/input.js';
import { OPERATIONS } from '../../operations/table.js';
import { rememberAfter } from '../../postgres/keys/keyed.js';
import { readPresent } from '../../postgres/parameters/rulebook.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import type { Values } from '../../values/json.js';
import { bankName } from '../../values/names.js';
import type { Action, Submission } from '../page.js';
import { offerOf } from './choices.js';
import { Question } from './question.js';

/** The buttons that lengthen the form send it here, as for a preview. */
export const Lengthening = z.object({ more: z.coerce.number().int().min(0).optional() });

export const askWhatIf: Action<z.infer<typeof Lengthening>> = {
  permission: 'operate',
  preview: ({ asked }) => Promise.resolve({ part: '/parts/question', more: asked.more }),
  async run(submission) {
    const { web, bank, form } = submission;
    const { pool } = bank.database;
    const { name } = parsed(z.object({ name: bankName }), form);
    const { now, rulebook } = await web.inTurn(() => readPresent(pool, bank));
    const question = new Question(form, offerOf(rulebook, now), bank.currency);
    const grows = Object.values(form).some((value) => value.startsWith('balance_sheet.'));
    const file = question.file(
      grows ? await web.inTurn(() => readFunded(pool, bank, bank.calendar.dayOf(now))) : [],
    );
    const timing = form.schedule === undefined ? undefined : question.timing();
    try {
      return await (timing ? schedule(submission, name, file, timing) : askNow(submission, name, file));
    } catch (error) {
      throw error instanceof InvalidInput ? question.placed(error) : error;
    }
  },
};

/**
 * The API replaces a what-if of the same name. On a form, that is more likely a slip. That the name was free is
 * remembered, so that a form sent again is not refused for the what-if that it made the first time.
 */
export async function claimName(
  { web, bank, key }: Pick<Submission, 'web' | 'bank' | 'key'>,
  name: string,
): Promise<void> {
  await rememberAfter(bank, `${key}:name`, { kind: 'what_if_name', input: name }, async () => {
    const status = (await lookUp(web.banks, name))?.view.status;
    if (status !== 'done' && status !== 'running') return {};
    throw new Refusal('bank_exists', `There is already a what-if named ${name}. Choose another name`);
  });
}

async function askNow(
  { web, caller, bank, to, key }: Submission,
  name: string,
  file: Values,
): Promise<string> {
  await claimName({ web, bank, key }, name);
  await OPERATIONS.what_if.run({ runtime: web, caller, bank, key }, { name, ...file });
  return to.page(`what-ifs/${encodeURIComponent(name)}`);
}

async function schedule(
  { web, caller, bank, to, key }: Submission,
  name: string,
  file: Values,
  timing: ReturnType<Question['timing']>,
): Promise<string> {
  await OPERATIONS.add_schedule.run(
    { runtime: web, caller, key },
    { schedule: name, bank: bank.name, ...timing, what_if: file },
  );
  return `${to.page('what-if')}#schedule-${encodeURIComponent(name)}`;
}

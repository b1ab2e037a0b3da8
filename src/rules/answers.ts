/** How a person's reply to a question is read. */

import { InvalidInput } from '../values/errors.js';
import { isValues, type Json } from '../values/json.js';

type Decision = 'approved' | 'rejected';

/** A plain yes or no, alone or as the field `approved`. Null for anything else, since guessing could move money. */
export function decisionIn(value: Json): Decision | null {
  if (isValues(value)) return decisionIn(value.approved ?? null);
  if (typeof value === 'object') return null;
  const text = String(value).trim();
  if (/^(yes|true|approved?)[.!]*$/i.test(text)) return 'approved';
  return /^(no|false|reject(ed)?)[.!]*$/i.test(text) ? 'rejected' : null;
}

/**
 * Throws InvalidInput where a decision comes with words that say, or could say, the opposite. Nobody can tell what
 * free text means, so the only words that an approval takes as its answer are a plain yes.
 */
export function checkAgreement(intent: string, answer: Json = null, note = ''): void {
  const said = decisionIn(answer);
  const decided = intent === 'answer' ? said : intent === 'approve' ? 'approved' : 'rejected';
  if (decided === null) return;
  const disagreement = (field: string): InvalidInput =>
    new InvalidInput(
      `${field}: says ${decided === 'approved' ? 'no, but this would approve' : 'yes, but this would reject'}. Change one of them`,
    );
  if ((said ?? decided) !== decided) throw disagreement('answer');
  if ((decisionIn(note) ?? decided) !== decided) throw disagreement('note');
  if (decided === 'approved' && said === null && typeof answer === 'string' && /\p{Letter}/u.test(answer))
    throw new InvalidInput(
      'answer: is not a plain yes. Send it as an answer, or approve with it as the note',
    );
}

/** For a question that takes only a yes or a no. Throws InvalidInput where an approval says more, which would be lost. */
export function checkPlainApproval(intent: string, answer: Json = null): void {
  const isYes = decisionIn(answer) === 'approved';
  if (answer === null || (intent !== 'approve' && !isYes)) return;
  if (isYes && (!isValues(answer) || Object.keys(answer).length === 1)) return;
  throw new InvalidInput('answer: this question takes only a yes or a no. To change what it asks, reject it');
}

import iconv from 'iconv-lite';
import { InvalidInput } from '../../values/errors.js';
import { loadCatalogue } from '../../rules/plugins.js';
import { draftScenario, type DraftOptions } from '../../scenario/import/draft.js';
import { FILL_IN } from '../../scenario/document.js';
import { counted, pour, tell } from '../output.js';

export async function importFile(
  path: string,
  options: DraftOptions & { column?: readonly string[] },
): Promise<void> {
  if (options.encoding !== undefined && !iconv.encodingExists(options.encoding)) {
    throw new InvalidInput('--encoding: is not a known encoding, such as windows-1252 or utf-16');
  }
  const pairs = (options.column ?? []).map((pair) => {
    const [, field, header] = /^(\w+)=(.+)$/.exec(pair) ?? [];
    if (field && header) return [field, header] as const;
    throw new InvalidInput(`--column: "${pair}" is not FIELD=HEADER, such as product="Loan Type"`);
  });
  const { text, questions } = await draftScenario(
    path,
    { ...options, columns: Object.fromEntries(pairs) },
    await loadCatalogue(),
  );
  await pour([text]);
  tell(
    `The file leaves ${counted(questions, 'thing')} to settle, each marked ${FILL_IN}. daybook check lists those that remain.`,
  );
}

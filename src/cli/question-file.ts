/** The file that `what-if` or `risk` is given: a question, and the bank or scenario to ask it of. */

import { dirname, resolve } from 'node:path';
import { readDocument, section, type Document } from '../scenario/document.js';
import { Findings } from '../scenario/files/findings.js';
import { nameFrom } from '../scenario/read.js';
import { bankName, shortText } from '../values/names.js';
import { readArgument } from './arguments.js';

interface Named {
  readonly bank?: string | undefined;
  /** Its whole path. */
  readonly scenario?: string | undefined;
}

interface QuestionFile {
  /** What the answer is stored under. */
  readonly name: string;
  /** Without `bank` and `scenario`. */
  readonly document: Document;
  readonly named: Named;
}

export async function readQuestionFile(
  path: string,
  options: { readonly name?: string; readonly bank?: string },
): Promise<QuestionFile> {
  const name = readArgument('--name', bankName, options.name ?? nameFrom(path));
  const whole = await readDocument(path);
  const { bank: _bank, scenario: _scenario, ...values } = whole.values;
  const named = options.bank === undefined ? namedIn(whole, dirname(path)) : { bank: options.bank };
  return { name, document: { ...whole, values }, named };
}

function namedIn(document: Document, folder: string): Named {
  const context = { document, findings: new Findings() };
  const bank = section(context, ['bank'], bankName.optional());
  const scenario = section(context, ['scenario'], shortText.optional());
  if (bank !== undefined && scenario !== undefined)
    context.findings.error(document.placeOf(['scenario']), 'cannot be given with bank');
  context.findings.throwIfFailed();
  return { bank, scenario: scenario === undefined ? undefined : resolve(folder, scenario) };
}

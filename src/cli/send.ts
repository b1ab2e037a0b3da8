/** The one way that the command line sends a command, and prints its reply. */

import { userInfo } from 'node:os';
import { ReplayedRefusal, type Reply } from '../core/batch/keys.js';
import type { CommandKind } from '../core/commands/command.js';
import type { Bank } from '../postgres/bank/bank.js';
import { execute } from '../postgres/batch/writer.js';
import { Refusal } from '../values/errors.js';
import { isValues, type Json } from '../values/json.js';
import { accountId } from '../values/names.js';
import { readArgument } from './arguments.js';
import type { SendOptions } from './declare/options.js';
import { show, worded } from './output.js';
import { withBank } from './with-bank.js';

/** A command's input. A field that is undefined was not given. */
type Input = Readonly<Record<string, Json | undefined>>;

export function send(
  kind: CommandKind,
  input: Input | ((bank: Bank) => Promise<Input>),
  options: SendOptions,
  describe: (reply: Reply) => string | string[],
): Promise<void> {
  const { by, key } = senderOf(options);
  return withBank(options, async (bank) => {
    const fields = Object.entries(typeof input === 'function' ? await input(bank) : input);
    const command = kind.read(
      bank,
      Object.fromEntries(fields.filter(([, value]) => value !== undefined)) as Json,
    );
    const reply = await showingRefusals(options, execute(bank, { command, by, key, dryRun: options.dryRun }));
    const { gate } = reply;
    show(options, reply, () =>
      isValues(gate) ? [`Held for approval, at gate ${worded(gate.id)}.`] : [describe(reply)].flat(),
    );
  });
}

export function senderOf(options: SendOptions): { by: string; key: string | undefined } {
  return {
    by: readArgument('--by', accountId, options.by ?? userInfo().username),
    key: readArgument('--key', accountId.optional(), options.key),
  };
}

/** Under `--json`, a refusal is printed as a result before it ends the command. */
export async function showingRefusals<T>(options: SendOptions, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof Refusal && options.json)
      show(
        options,
        {
          code: error.code,
          detail: error.message,
          ...(error instanceof ReplayedRefusal && { replayed: true }),
        },
        () => [],
      );
    throw error;
  }
}

/** What every reply ends with. */
export function stamp({ cause_id, at }: Reply): string {
  return `(event ${worded(cause_id)}, ${worded(at)})`;
}

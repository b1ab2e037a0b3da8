import { OPERATIONS } from '../../operations/table.js';
import { readFragment } from '../../scenario/fragment.js';
import type { SendOptions } from '../declare/options.js';
import { send } from '../send.js';

export function apply(path: string, options: SendOptions): Promise<void> {
  const name = options.dryRun ? 'try_apply' : 'apply';
  return send(name, OPERATIONS[name], (bank) => readFragment(path, bank), options);
}

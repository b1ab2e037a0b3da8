import type { Reply } from '../../core/batch/keys.js';
import { COMMANDS } from '../../core/commands/kinds.js';
import { listSettings, type SettingFilter } from '../../postgres/parameters/setting-views.js';
import { readFragment } from '../../scenario/fragment.js';
import { readValue } from '../../scenario/yaml.js';
import type { BankOptions, SendOptions } from '../declare/options.js';
import { counted, show, tabulate, worded } from '../output.js';
import { send, stamp } from '../send.js';
import { withBank } from '../with-bank.js';

function whose({ scope, subject }: { scope?: unknown; subject?: unknown }): string {
  return `${worded(scope)} ${worded(subject)}`.trim();
}

export function publish(
  series: string,
  rate: string,
  options: SendOptions & { at?: string; newSeries?: boolean },
): Promise<void> {
  return send(
    COMMANDS.publication,
    { series, rate, at: options.at, new_series: options.newSeries },
    options,
    (reply) => `Published ${series} at ${worded(reply.rate)}% ${stamp(reply)}.`,
  );
}

export function set(
  key: string,
  text: string,
  options: SendOptions & {
    product?: string;
    policy?: string;
    account?: string;
    treasury?: boolean;
    at?: string;
  },
): Promise<void> {
  const { product, policy, account, treasury, at } = options;
  return send(
    COMMANDS.setting,
    { product, policy, account, treasury, at, key, value: readValue('value', text) },
    options,
    (reply) => `Set ${key} of ${whose(reply)} to ${worded(reply.value ?? 'nothing')} ${stamp(reply)}.`,
  );
}

export async function list(options: BankOptions & SettingFilter): Promise<void> {
  const settings = await withBank(options, (bank) => listSettings(bank, options));
  show(options, settings, () =>
    settings.length === 0
      ? ['No setting matches.']
      : tabulate(
          ['Event', 'Effective', 'Status', 'By', 'Of', 'Key', 'Value'],
          settings.map((each) => [
            each.cause_id,
            each.at,
            each.status,
            each.decided_by,
            whose(each),
            each.key,
            each.value,
          ]),
        ),
  );
}

export function withdraw(setting: string, options: SendOptions): Promise<void> {
  return send(
    COMMANDS.withdrawal,
    { setting },
    options,
    (reply) => `Withdrew setting ${setting} ${stamp(reply)}.`,
  );
}

export function apply(path: string, options: SendOptions): Promise<void> {
  return send(
    COMMANDS.apply,
    (bank) => readFragment(path, bank),
    options,
    (reply) => changeLines(reply.changes as Reply[], options),
  );
}

function changeLines(changes: readonly Reply[], { dryRun }: SendOptions): string[] {
  if (changes.length === 0) return ['The bank has all of that already.'];
  return [
    ...tabulate(
      ['Effective', 'Of', 'Key', 'Before', 'After'],
      changes.map((each) => [each.at, whose(each), each.key, each.before, each.after]),
    ),
    '',
    `${dryRun ? 'Would make' : 'Made'} ${counted(changes.length, 'change')}.`,
  ];
}

/** Risk packs. Like what-ifs, they belong to the database. */

import { z } from 'zod';
import type { Projection } from '../analysis/projection/record.js';
import { AccountsQuery, CashFlow, FlowsQuery, RiskAccounts } from '../analysis/risk/detail.js';
import { RiskPack } from '../analysis/risk/pack.js';
import { WhatIfView } from '../analysis/what-if/view.js';
import type { WhatIf } from '../analysis/what-if/what-if.js';
import { pageSchema } from '../postgres/bank/page.js';
import { bankName } from '../values/names.js';
import { making } from './forks.js';
import { NOTHING, pageLimit } from './input.js';
import { action, read, type Call } from './operation.js';
import { NotFound } from './replies.js';
import { changingWhatIf } from './what-ifs.js';

const risks = () => import('../analysis/risk/risk.js');
const drill = () => import('../analysis/risk/drill.js');

const ByName = z.strictObject({ name: bankName });

async function named({ runtime }: Call, name: string): Promise<Projection> {
  const risk = await (await risks()).findRisk(runtime.banks, name);
  if (!risk) throw new NotFound('unknown_risk_pack', `There is no risk pack named ${name}`);
  return risk;
}

async function whatIfNamed(call: Call, name: string): Promise<WhatIf> {
  const { projectedWhatIf } = await import('../analysis/what-if/projected.js');
  return projectedWhatIf(call.runtime.banks, await named(call, name));
}

/** It runs accounts again, which for a large book takes a while. */
async function rerunning<T>(call: Call, name: string, work: (risk: Projection) => Promise<T>): Promise<T> {
  const release = call.runtime.claimWholeRead();
  return named(call, name).then(work).finally(release);
}

export const RISK_OPERATIONS = {
  risk: action({
    summary: "Have the fleet measure the bank's interest rate risk",
    permission: 'operate',
    route: { path: '/risk-packs', status: 202 },
    cli: { words: 'risk', byHand: 'It reads a file, starts workers, and prints the pack' },
    input: z.looseObject(ByName.shape),
    fullInput: async () => (await import('../analysis/risk/spec.js')).RiskFile.extend(ByName.shape),
    reply: WhatIfView,
    queue: 'none',
    run: (call, { name, ...rest }, given) =>
      making(call, 'risk', given, async (run) => {
        const { documentOf } = await import('../scenario/document.js');
        const { projectedWhatIf } = await import('../analysis/what-if/projected.js');
        const { banks } = call.runtime;
        const risk = await (await risks()).askRisk(banks, call.bank, documentOf(rest), { name, run });
        return projectedWhatIf(banks, risk).view;
      }),
  }),
  list_risk_packs: read({
    summary: 'Every risk pack, with how far it has got',
    scope: 'database',
    route: { path: '/v1/risk-packs' },
    cli: { words: 'risk-packs list' },
    input: NOTHING,
    reply: pageSchema(WhatIfView),
    run: async ({ runtime }) => ({ data: await (await risks()).listRisks(runtime.banks), next: null }),
  }),
  get_risk_pack: read({
    summary: 'A risk pack, once it is done',
    scope: 'database',
    route: { path: '/v1/risk-packs/:name' },
    cli: { words: 'risk-packs show', arguments: ['name'], byHand: 'It writes files' },
    input: ByName,
    reply: RiskPack,
    run: async (call, { name }) => (await risks()).readPack(call.runtime.banks, await named(call, name)),
    files: {
      xlsx: {
        summary: 'The risk pack as a workbook, with a sheet for each table',
        write: async (pack) => (await import('../analysis/risk/outputs/workbook.js')).packWorkbook(pack),
      },
      html: {
        summary: 'The risk pack, as one page to save and send',
        write: async (pack) => (await import('../analysis/risk/outputs/page.js')).packPage(pack),
      },
    },
  }),
  cancel_risk_pack: action({
    ...changingWhatIf('cancel', whatIfNamed),
    summary: 'Stop a risk pack that is running. Asking for it again resumes it',
    route: { path: '/v1/risk-packs/:name/cancel' },
    cli: { words: 'risk-packs cancel', arguments: ['name'] },
  }),
  delete_risk_pack: action({
    ...changingWhatIf('delete', whatIfNamed),
    summary: 'Delete a risk pack',
    route: { path: '/v1/risk-packs/:name/delete' },
    cli: { words: 'risk-packs delete', arguments: ['name'] },
  }),
  list_risk_accounts: read({
    summary: "The accounts behind one of a risk pack's figures, the largest first",
    scope: 'database',
    route: { path: '/v1/risk-packs/:name/accounts' },
    cli: { words: 'risk-packs accounts', arguments: ['name'] },
    input: ByName.extend({ ...AccountsQuery.shape, limit: pageLimit }),
    reply: RiskAccounts,
    queue: 'none',
    run: (call, { name, ...query }) =>
      rerunning(call, name, async (risk) => (await drill()).accountsBehind(call.runtime.banks, risk, query)),
  }),
  list_risk_flows: read({
    summary: "One account's cash flows in a risk pack, each with its present value",
    scope: 'database',
    route: { path: '/v1/risk-packs/:name/flows' },
    cli: { words: 'risk-packs flows', arguments: ['name', 'account'] },
    input: ByName.extend(FlowsQuery.shape),
    reply: pageSchema(CashFlow),
    queue: 'none',
    run: (call, { name, ...query }) =>
      rerunning(call, name, async (risk) => {
        const sides: CashFlow[][] = [];
        for await (const flows of (await drill()).cashFlowsOf(call.runtime.banks, risk, query))
          sides.push(flows);
        if (sides.length === 0)
          throw new NotFound(
            'unknown_account',
            `${name} has no account ${query.account} with anything to value`,
          );
        return { data: sides.flat(), next: null };
      }),
  }),
};

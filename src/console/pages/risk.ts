/** Asking for a risk pack, reading it, and going from its figures down to their accounts and cash flows. */

import { z } from 'zod';
import type { Chart } from '../../analysis/charts/chart.js';
import type { Projection } from '../../analysis/projection/record.js';
import { AccountsQuery, FlowsQuery } from '../../analysis/risk/detail.js';
import { packLayout, packPage } from '../../analysis/risk/outputs/page.js';
import { CASE_NAMES, MEASURE_NAMES } from '../../analysis/risk/outputs/tables.js';
import { packWorkbook } from '../../analysis/risk/outputs/workbook.js';
import type { RiskPack } from '../../analysis/risk/pack.js';
import { accountsBehind, cashFlowSheet, cashFlowsOf, stretchBehind } from '../../analysis/risk/drill.js';
import { questionOf } from '../../analysis/risk/finish.js';
import { findRisk, listRisks, readPack } from '../../analysis/risk/risk.js';
import { Timing } from '../../analysis/schedules/timing.js';
import { projectedWhatIf } from '../../analysis/what-if/projected.js';
import { parsed } from '../../operations/input.js';
import { found } from '../../operations/replies.js';
import { OPERATIONS } from '../../operations/table.js';
import { asCsv } from '../../postgres/exports/exports.js';
import { InvalidInput } from '../../values/errors.js';
import { bankName, shortText } from '../../values/names.js';
import { draw, type Drawn } from '../charts.js';
import { LIVE, page, PAGE_SIZE, type Action, type Page, type Visit } from '../page.js';
import { claimName } from '../question/asking.js';
import { besideBoxes, formFrom, riskFileFrom, riskGroups } from '../risk-form.js';
import { PLACE } from './variant-accounts.js';
import { onWhatIf } from './what-if.js';

const Asked = z.object({ name: bankName, title: shortText.optional(), cron: z.string().optional() });

const measure: Action = {
  permission: 'operate',
  async run(submission) {
    const { web, caller, bank, to, form, key } = submission;
    const { name, cron, ...titled } = parsed(Asked, form);
    const boxes = (await web.inTurn(() => riskGroups(bank))).flatMap((group) => group.boxes);
    const risk = { ...titled, ...riskFileFrom(form, boxes, bank) };
    const call = { runtime: web, caller, bank, key };
    try {
      if (cron === undefined) {
        await claimName(submission, name);
        await OPERATIONS.risk.run(call, { name, ...risk });
        return to.page(`risk/${encodeURIComponent(name)}`);
      }
      const timing = parsed(Timing, { schedule: name, cron, bank: bank.name });
      await OPERATIONS.add_schedule.run(call, { ...timing, risk });
      return `${to.page('what-if')}#schedule-${encodeURIComponent(name)}`;
    } catch (error) {
      throw error instanceof InvalidInput ? besideBoxes(error, boxes) : error;
    }
  },
};

async function riskNamed({ web }: Visit, name: string): Promise<Projection> {
  return found(await findRisk(web.banks, name), 'risk_pack', name);
}

const risks = page({
  name: 'risk',
  path: '/risk',
  section: 'risk',
  spansBanks: true,
  asks: z.object({ like: bankName.optional() }),
  async read(visit) {
    const { web, bank, asked } = visit;
    const [all, groups, banks] = [await listRisks(web.banks), await riskGroups(bank), await web.banks.list()];
    // One whose source is no bank has no page of its own to be listed on.
    const packs = all.filter(
      ({ source }) => source === bank.name || !banks.some(({ name }) => name === source),
    );
    let serial = 1;
    while (all.some(({ name }) => name === `risk-${serial}`)) serial += 1;
    const like =
      asked.like === undefined
        ? undefined
        : await questionOf(bank.database, await riskNamed(visit, asked.like));
    const filled =
      like &&
      formFrom(
        like.spec,
        groups.flatMap(({ boxes }) => boxes),
      );
    return {
      title: 'Risk',
      live: packs.some(({ status }) => status === 'running') ? LIVE.idle : undefined,
      packs: packs.toSorted((a, b) => Date.parse(b.at) - Date.parse(a.at)),
      groups,
      filled: { ...filled, name: `risk-${serial}`, title: like?.spec.title },
    };
  },
  actions: {
    measure,
    cancel_risk_pack: onWhatIf('cancel_risk_pack'),
    delete_risk_pack: onWhatIf('delete_risk_pack'),
  },
});

/** Each shock's bar needs its name, for which the console's charts have less room than a mailed page's. */
const SHORT_NAMES = new Map([
  [CASE_NAMES.parallel_up, ['Up', 'Up']],
  [CASE_NAMES.parallel_down, ['Down', 'Down']],
  [CASE_NAMES.steepener, ['Steepener', 'Steep']],
  [CASE_NAMES.flattener, ['Flattener', 'Flat']],
  [CASE_NAMES.short_up, ['Short up', 'Sh. ↑']],
  [CASE_NAMES.short_down, ['Short down', 'Sh. ↓']],
]);

function drawShort(chart: Chart): Drawn {
  const named = (size: number): Drawn =>
    draw({ ...chart, labels: chart.labels.map((label) => SHORT_NAMES.get(label)?.[size] ?? label) });
  return { wide: named(0).wide, narrow: named(1).narrow };
}

/** What `parts/risk-pack` is given. */
function packView(pack: RiskPack | null): object {
  return { pack, ...(pack && packLayout(pack, drawShort)) };
}

const riskPack = page({
  name: 'risk-pack',
  path: '/risk/:name',
  section: 'risk',
  spansBanks: true,
  asks: z.object({ name: bankName, download: z.enum(['xlsx', 'html', 'csv']).optional() }),
  async read(visit) {
    const { web, asked } = visit;
    const risk = await riskNamed(visit, asked.name);
    const pack = risk.status === 'done' ? await readPack(web.banks, risk) : null;
    const filename = `${asked.name}.${asked.download}`;
    if (pack && asked.download === 'xlsx') return { filename, chunks: await packWorkbook(pack) };
    if (pack && asked.download === 'html') return { filename, chunks: Buffer.from(packPage(pack)) };
    async function* flows(): AsyncGenerator<string> {
      const release = web.claimWholeRead();
      try {
        yield* asCsv(cashFlowSheet(cashFlowsOf(web.banks, risk)));
      } finally {
        release();
      }
    }
    if (pack && asked.download === 'csv') return { filename, chunks: flows() };
    const live = risk.status === 'running' ? LIVE.busy : undefined;
    return { title: asked.name, live, whatIf: projectedWhatIf(web.banks, risk).view, ...packView(pack) };
  },
});

const riskAccounts = page({
  name: 'risk-accounts',
  path: '/risk/:name/accounts',
  section: 'risk',
  spansBanks: true,
  asks: z.object({ name: bankName, ...AccountsQuery.shape, ...PLACE }),
  async read(visit) {
    const { web, asked } = visit;
    const { figure, shock, product, bucket, side } = asked;
    const risk = await riskNamed(visit, asked.name);
    const within = await stretchBehind(web.banks, risk, asked);
    const release = web.claimWholeRead();
    const query = { ...asked, within, limit: PAGE_SIZE };
    const behind = await accountsBehind(web.banks, risk, query).finally(release);
    const narrowing = [product, side, bucket, shock !== 'base' && CASE_NAMES[shock].toLowerCase()];
    const title = [MEASURE_NAMES[figure], ...narrowing].filter(Boolean).join(', ');
    return { title, behind, covered: within.covered };
  },
});

const riskFlows = page({
  name: 'risk-flows',
  path: '/risk/:name/flows',
  section: 'risk',
  spansBanks: true,
  asks: z.object({ name: bankName, ...FlowsQuery.shape }),
  async read({ web, caller, asked }) {
    const { data } = await OPERATIONS.list_risk_flows.run({ runtime: web, caller }, asked);
    return { title: `Cash flows of ${asked.account}`, flows: data, cases: Object.entries(CASE_NAMES) };
  },
});

export const RISK_PAGES: readonly Page[] = [risks, riskPack, riskAccounts, riskFlows];

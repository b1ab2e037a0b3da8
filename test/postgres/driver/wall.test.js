import { expect } from 'chai';
import { readStatus } from '#src/postgres/status/status.js';
import { command } from '../../support/bank.js';
import { queryOnce } from '../../support/database.js';
import { useProcesses } from '../../support/processes.js';
import { save } from '../../support/scenario-files.js';
import { settle, settledBank, useBanks } from '../../support/stepping.js';
import { until } from '../../support/waiting.js';
import { SHOP } from '../../support/web.js';

const DAY_MS = 86_400_000;
const LIVE = { ...SHOP, clock: 'wall', start: undefined, end: undefined };

function clockOffBy(days) {
  const source = `const now = Date.now; Date.now = () => now() + ${days * DAY_MS};`;
  return { NODE_OPTIONS: `--import data:text/javascript,${encodeURIComponent(source)}` };
}

describe('one wrong clock', () => {
  const place = useBanks();
  const start = useProcesses(place);
  let bank;
  before(async () => (bank = await settledBank(place.banks, LIVE)));

  it('in a coordinator moves no bank ahead, and is named by status and in its log', async () => {
    const began = Date.now();
    const coordinator = start(['coordinator'], clockOffBy(40));
    const { now, warnings } = await until(async () => {
      const status = await readStatus(bank);
      return (
        Date.parse(status.now) > began && status.warnings.some(({ code }) => code === 'clock_gap') && status
      );
    });
    expect(Date.parse(now)).to.be.at.most(Date.now());
    expect(warnings.find(({ code }) => code === 'clock_gap').message).to.include('daybook coordinator');
    expect((await coordinator.kill()).stderr).to.include("s ahead of Postgres's");
  });

  it("dates a payment by Postgres's", async () => {
    await settle(bank);
    const { now } = Date;
    Date.now = () => now() + 40 * DAY_MS;
    const paid = await command(bank, 'payment', { to: 'a', amount: '1' }).finally(() => (Date.now = now));
    expect(Date.parse(paid.at)).to.be.at.most(Date.now());
  });

  it("in Postgres moves no process's wall ahead", () => {
    const { wall } = bank.database;
    wall.observe(Date.now() + 40 * DAY_MS);
    expect(wall.now()).to.be.at.most(Date.now());
  });

  it("starts no bank on the wrong day, and is shown by doctor with the zone data's version", async () => {
    for (const days of [40, -40]) {
      const run = start(['run', save({ ...LIVE, name: 'misdated' }), '--workers', '0'], clockOffBy(days));
      expect((await run.ended).stderr).to.include("today's date is in doubt");
    }
    expect(await queryOnce(place.url, "select from daybook.banks where name = 'misdated'")).to.eql([]);
    const { checks } = JSON.parse((await start(['doctor', '--json'], clockOffBy(-40)).ended).stdout);
    const check = (wanted) => checks.find(({ name }) => name === wanted);
    expect(check('clock').status).to.equal('warning');
    expect(check('time_zones').found).to.include(process.versions.tz);
  });
});

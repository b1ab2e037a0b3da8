import { expect } from 'chai';
import fc from 'fast-check';
import { comparisonPage } from '#src/analysis/compare/page.js';
import { deviationsOf } from '#src/analysis/inquiry/paths.js';
import { nextValue } from '#src/analysis/inquiry/seek.js';
import { startProjections } from '#src/analysis/projection/jobs.js';
import { findWhatIf } from '#src/analysis/projection/record.js';
import { ask, comparisonOf, lookUp } from '#src/analysis/what-if/what-if.js';
import { readDocument } from '#src/scenario/document.js';
import { readScenario } from '#src/scenario/read.js';
import { formatDay, parseDay } from '#src/values/calendar/day.js';
import { ended } from '../../support/projections.js';
import { save } from '../../support/scenario-files.js';
import { seenWith, useBanks } from '../../support/stepping.js';

/** In its 100 days, a point on the savers' rate costs 1,000.00, and a point on base earns as much. */
const SAVERS = {
  start: '2026-01-01',
  end: '2026-01-01',
  market: { base: { '2025-12-01': '4' } },
  treasury: { cash_rate: { tracks: 'base' } },
  products: { saver: { rules: 'savings', rate: '2', apply: 'annually' } },
  accounts: [{ account: 's', product: 'saver', balance: '365000' }],
};

describe('a what-if', () => {
  const place = useBanks();
  let banks;

  before(async () => {
    banks = seenWith(place.banks, { shardSize: 300 });
    await startProjections(banks);
  });

  async function compared(question, { scenario = SAVERS, files } = {}) {
    const blueprint = await readScenario(save(scenario), banks.host.catalogue);
    const document = await readDocument(save(JSON.stringify({ for: '100d', ...question }), files));
    await ask(banks, blueprint, document, { name: 'asked' });
    const whatIf = await ended(banks, await findWhatIf(banks.host.database, 'asked'));
    expect(whatIf).to.include({ status: 'done', error: null });
    return comparisonOf(await lookUp(banks, 'asked'));
  }
  const refusalOf = (...asked) =>
    compared(...asked).then(
      () => 'accepted',
      (error) => error.lines?.join('\n') ?? error.message,
    );

  describe('that seeks', () => {
    const seek = { product: 'saver', key: 'rate', between: [0, 5], income_difference: '0' };
    const up = { name: 'up', market: { base: { shift: '1.25' } } };

    it("finds the value that gives the difference, and the variant's figures are of that value", async () => {
      const variants = [{ name: 'base' }, up, { ...up, name: 'passing', pass_through: { saver: 40 } }];
      const { banks: sides, notes } = await compared({ seek, variants });
      expect(sides.map((each) => each.seek?.value)).to.eql([undefined, '3.25', '2.75']);
      expect(sides[1].total.difference.net_interest_income).to.equal('0.00');
      expect(sides[1].fork.changes).to.eql(['market base: +125 basis points']);
      expect(notes[0]).to.equal('In up, saver rate at 3.25 gives a difference of 0.00.');
    });

    it('finds one part of a rate that tracks', async () => {
      const products = { saver: { ...SAVERS.products.saver, rate: { tracks: 'base', spread: '-2' } } };
      const variants = [
        { name: 'base' },
        { name: 'cut', seek: { ...seek, key: 'rate.spread', between: [-4, 0], income_difference: 500 } },
      ];
      const { banks: sides } = await compared({ variants }, { scenario: { ...SAVERS, products } });
      expect(sides[1].seek).to.include({ key: 'rate.spread', value: '-2.5', difference: '500.00' });
    });

    it('says when there is no answer in its range, and what the ends give', async () => {
      const variants = [{ name: 'base' }, { ...up, seek: { ...seek, between: [2, 3] } }];
      const { banks: sides, notes } = await compared({ variants });
      expect(sides[1].seek).to.deep.include({ value: null, shown: '3', at_ends: ['1250.00', '250.00'] });
      expect(sides[1].total.difference.net_interest_income).to.equal('250.00');
      expect(notes[0]).to.include('there is no answer between 2 and 3');
    });

    it('is refused for the first variant, for a key that the product lacks, and with keep', async () => {
      const second = (more) => [{ name: 'base' }, { name: 'v', seek: { ...seek, ...more } }];
      expect(await refusalOf({ seek, variants: [{ name: 'base' }] })).to.include('needs a later one');
      expect(await refusalOf({ variants: second({ key: 'rte' }) })).to.include('rte: is not a parameter');
      expect(await refusalOf({ variants: second({ between: [1, 1] }) })).to.include('two different values');
      expect(await refusalOf({ keep: true, variants: second() })).to.include('cannot go with seek');
    });

    it('ends at the nearest value on any rising curve, kinked or stepped', () => {
      const whole = (min, max) => fc.bigInt({ min, max });
      const curves = fc.tuple(whole(0n, 5_000_000n), whole(1n, 1000n), whole(1n, 50n), whole(0n, 5_000_000n));
      fc.assert(
        fc.property(curves, ([kink, slope, step, answer]) => {
          const at = (value) => ((value > kink ? value - kink : 0n) / step) * slope + value / 1000n;
          const asked = { low: 0n, high: 5_000_000n, wanted: at(answer) };
          const trials = [];
          for (
            let value = asked.high;
            value !== undefined && trials.length < 40;
            value = nextValue(asked, trials)
          )
            trials.push({ value, difference: at(value) });
          expect(trials.length).to.be.below(40);
          expect(Math.abs(Number(trials.at(-1).difference - asked.wanted))).to.be.at.most(1);
        }),
        { seed: 1, numRuns: 300 },
      );
    });
  });

  describe('with paths', () => {
    const variants = [{ name: 'base' }];

    it('draws them around the base path, with the variance of a process that reverts to it', () => {
      const drawing = { volatility: 1, reversion: 0.5, seed: 7, steps: Array(24).fill(0) };
      const ends = Array.from(
        { length: 4000 },
        (_, path) => Number(deviationsOf(drawing, path).at(-1)) / 1e6,
      );
      expect(ends.reduce((sum, each) => sum + each)).to.be.closeTo(0, 1e-9);
      expect(ends.reduce((sum, each) => sum + each ** 2, 0) / ends.length).to.be.closeTo(
        1 - Math.exp(-2),
        0.06,
      );
      expect(deviationsOf(drawing, 5)).to.eql(deviationsOf(drawing, 5));
      expect(deviationsOf(drawing, 5)).not.to.eql(deviationsOf({ ...drawing, seed: 8 }, 5));
    });

    it('reads them from a file as people save it, and gives the mean and the percentiles', async () => {
      const rows = [
        ['Date', 'low', 'flat', 'high'],
        ['2026-01-01', '3.0', '4.0', '4.5'],
        ['2026-02-20', '', '4.0', '7.5'],
      ];
      const files = {
        'clean.csv': rows.map((row) => row.join()).join('\n'),
        'units.csv': rows.toSpliced(1, 0, ['', '%', '%', '%']).join('\n'),
        'saved.csv': `\uFEFFOur paths\r\n\r\n${rows
          .map((row) =>
            row
              .join(';')
              .replaceAll('.', ',')
              .replace(/(\d{4})-(\d\d)-(\d\d)/, '$3.$2.$1'),
          )
          .join('\r\n')}\r\n`,
      };
      for (const paths of Object.keys(files)) {
        const [{ paths: answer }] = (await compared({ paths, variants }, { files })).banks;
        expect(answer.income, paths).to.eql({
          mean: '2333.33',
          p1: '1000.00',
          p5: '1000.00',
          p50: '2000.00',
          p95: '4000.00',
          p99: '4000.00',
        });
        expect(answer.pooling.checks.map(({ path }) => path)).to.eql(['low', 'low', 'flat', 'high', 'high']);
        expect(answer.months[1].rate).to.include({ p1: '3', p50: '4', p99: '7.5' });
      }
    });

    it('is refused with no volatility, no cash rate, or a file that could be misread', async () => {
      expect(await refusalOf({ paths: { count: 5 }, variants })).to.include(
        '(paths.volatility): is required',
      );
      expect(await refusalOf({ paths: { volatility: 1, series: 'bsae' }, variants })).to.include(
        'no series "bsae"',
      );
      const scenario = { ...SAVERS, treasury: undefined };
      expect(await refusalOf({ paths: { volatility: 1 }, variants }, { scenario })).to.include(
        'no cash_rate',
      );
      const inFile = (text) =>
        refusalOf({ paths: 'p.csv', variants }, { files: { 'p.csv': `date,a,b\n${text}` } });
      expect(await inFile('2026-02-01,0.04,0.05')).to.include('fraction');
      expect(await inFile('2026-02-01,4,five')).to.include('p.csv: line 2, column 3');
      expect(await inFile('2031-02-01,4,5')).to.include('no date within');
    });

    it('pools a mixed book, and states an error at the tails that is within 2%', async () => {
      const random = fc.sample(
        fc.noBias(fc.tuple(fc.integer({ min: 1, max: 360 }), fc.integer({ min: 1000, max: 200_000 }))),
        { seed: 3, numRuns: 600 },
      );
      const kinds = ['saver', 'tiered', 'tiered', 'bond', 'fixed', 'mortgage'];
      const accounts = random.map(([days, balance], index) => {
        const product = kinds[index % kinds.length];
        const opened = formatDay(parseDay('2026-01-01') - days * (product === 'fixed' ? 2 : 1));
        return { account: `a${index}`, product, balance: String(balance), opened };
      });
      const products = {
        saver: { rules: 'savings', rate: '1.5' },
        tiered: {
          rules: 'savings',
          rate: '1',
          tiers: [{ from: '150000', rate: { tracks: 'base', share: '70', rises_after_days: 14 } }],
        },
        bond: { rules: 'term_deposit', rate: { tracks: 'base' }, term_months: 12 },
        fixed: {
          rules: 'loan',
          rate: '7',
          fixed_rate: { tracks: 'base', spread: '1' },
          fixed_months: 24,
          term_months: 300,
        },
        mortgage: { rules: 'loan', rate: { tracks: 'base', spread: '1' }, term_months: 120 },
      };
      const question = {
        for: '4m',
        balance_sheet: 'constant',
        pass_through: { saver: { up: 20, down: 60 } },
        behaviour: { fixed: { prepayment: 10, retention: 70 } },
        paths: { count: 20, volatility: 2 },
        variants,
      };
      const comparison = await compared(question, {
        scenario: { ...SAVERS, products, accounts, generate: { payments_per_day: 5 } },
      });
      const { income, pooling, months, base } = comparison.banks[0].paths;
      expect(base).to.equal(comparison.banks[0].total.net_interest_income);
      expect(pooling).to.include({ accounts: 600, pooled_into: 105 });
      expect(Number(pooling.error_percent)).to.be.within(0.001, 2);
      expect(Number(income.p99) - Number(base)).to.be.closeTo(Number(pooling.checks[4].exact), 0.005);
      expect(months.map(({ running }) => Number(running.p1) < Number(running.p99))).to.eql([
        false,
        true,
        true,
        true,
      ]);
      expect(comparison.notes[0]).to.include(`at most ${pooling.error_percent}%`);
      expect(comparisonPage(comparison).match(/<polygon/g)).to.have.length(6);
      expect((await lookUp(banks, 'asked')).view.variants).to.eql(['base']);
    });
  });
});

# The release stopped this bank on 10 March. Later builds must take the file for the same scenario, and resume it.
name: halted
time_zone: Europe/London
start: 2026-01-20
end: 2026-05-01
approvals: { settings: true, payments_over: 5000 }

market:
  base: { 2025-12-01: 4, 2026-02-05: 3.75, 2026-03-05: 4.5, 2026-04-02: 4.25 }
treasury: { cash_rate: { tracks: base } }

products:
  current: { rules: current }
  saver: { rules: savings, rate: 2 }
  tracker: { rules: savings, rate: { tracks: base, rises_after_days: 14 } }
  notice: { rules: notice, rate: 3, notice_days: 30 }
  bond: { rules: term_deposit, rate: 4, term_months: 2, at_maturity: roll_over }
  loan: { rules: loan, rate: 12, term_months: 12 }
  mortgage: { rules: loan, rate: { tracks: base, spread: 1 }, term_months: 120 }

accounts:
  - { account: main, product: current, balance: 20000, name: First holder }
  - { account: empty, product: current }
  - { account: quiet, product: saver, balance: 420 }
  - { account: promoted, product: saver, balance: 10000 }
  - { account: tracking, product: tracker, balance: 5000 }
  - { account: notice, product: notice, balance: 800 }
  - { account: bond, product: bond, balance: 3000 }
  - { account: late, product: loan, balance: 1200, linked_account: empty }
  - { account: home, product: mortgage, balance: 50000, linked_account: main }

payments:
  - { at: 2026-01-25, from: empty, amount: 1 }
  - { at: 2026-02-10, from: main, to: tracking, amount: 250, reference: Savings }
  - { at: 2026-03-01, from: notice, to: main, amount: 100 }
  - { at: 2026-03-15, to: empty, amount: 500 }

settings:
  - { at: 2026-04-01, product: saver, key: rate, value: 2.5 }

workflows:
  - { at: 2026-01-20, workflow: dormancy, account: quiet, inactive_months: 1 }
  - { at: 2026-02-15, workflow: promotion, account: promoted, bonus: 1.5, days: 45 }
  - { at: 2026-03-02, workflow: kyc, account: new, product: saver }
  - { at: 2026-03-09, workflow: lending, account: lent, product: loan, amount: 900, linked_account: main }

staff:
  - { name: underwriting, workflow: lending, after: 3 days }

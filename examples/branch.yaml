# A year in a branch: new customers, loan proposals, a promotion and a forgotten account, with staff to decide.
name: branch
time_zone: Europe/London
start: 2026-01-01
end: 2027-01-01
seed: 1

products:
  current: { rules: current, rate: 0 }
  saver: { rules: savings, rate: 2 }
  personal: { rules: loan, rate: 7.9, term_months: 36 }

accounts:
  - { account: C1, product: current, balance: 3000 }
  - { account: S1, product: saver, balance: 10000 }
  - { account: S2, product: saver, balance: 420 }

workflows:
  - { at: 2026-01-01, workflow: dormancy, account: S2, inactive_months: 6 }
  - { at: 2026-01-05T10:00, workflow: kyc, account: S3, product: saver }
  - { at: 2026-01-05T11:30, workflow: kyc, account: S4, product: saver }
  - {
      at: 2026-02-02T09:15,
      workflow: lending,
      account: L1,
      product: personal,
      amount: 5000,
      linked_account: C1,
    }
  - { at: 2026-04-06, workflow: promotion, account: S1, bonus: 1.5, days: 90 }

# The first of these comes while S3 is still pending, and is refused.
payments:
  - { at: 2026-01-06T09:00, to: S3, amount: 250 }
  - { at: 2026-01-12T09:00, to: S3, amount: 250 }

# Nobody here answers for dormancy, so S2's question is left for a person.
staff:
  - { name: onboarding, workflow: kyc, after: 2 days, approves: 90 }
  - { name: underwriting, workflow: lending, after: 4 hours, approves: 70 }

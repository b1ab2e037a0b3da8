# A small building society through the two years in which Bank Rate went from 0.25% to 5.25%.
name: building-society
currency: GBP
time_zone: Europe/London
start: 2022-01-01
end: 2024-01-01
seed: 1

market:
  base: bank-rate.csv

# Savers get part of each rise, a fortnight late. Borrowers get all of it at once, and wait for cuts.
policy:
  savings: { tracks: base, share: 70, spread: -0.1, floor: 0.05, rises_after_days: 14 }
  lending: { tracks: base, spread: 2, cuts_after_days: 14 }

treasury:
  cash_rate: { tracks: base }

products:
  current: { rules: current, rate: 0, overdraft_limit: 500, overdraft_rate: 19.9 }
  saver: { rules: savings, rate: 0.2 }
  tracker: { rules: savings, rate: { tracks: savings } }
  bond: { rules: term_deposit, rate: 1.1, term_months: 12, apply: maturity, at_maturity: roll_over }
  mortgage: { rules: loan, rate: { tracks: lending }, term_months: 300 }

# The board reprices what tracks nothing. A bond keeps its rate until it rolls over.
settings:
  - { at: 2022-07-01, product: saver, key: rate, value: 0.6 }
  - { at: 2022-07-01, product: bond, key: rate, value: 2 }
  - { at: 2023-01-01, product: saver, key: rate, value: 1.5 }
  - { at: 2023-01-01, product: bond, key: rate, value: 3.75 }
  - { at: 2023-09-01, product: saver, key: rate, value: 2.5 }
  - { at: 2023-09-01, product: bond, key: rate, value: 5.1 }

generate:
  accounts: { current: 160, saver: 170, tracker: 130, bond: 90, mortgage: 50 }
  payments_per_day: 40

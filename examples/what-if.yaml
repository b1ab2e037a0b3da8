# The building society's 2024 under other rates: daybook what-if examples/what-if.yaml --output what-if.html
title: The building society's 2024, under four rate cases
scenario: building-society.yaml
for: 12m
balance_sheet: constant

variants:
  # Bank Rate as it turned out: 5.25%, cut in August and November.
  - name: base
  - name: up-100bp
    market: { base: { shift: 1 } }
  - name: down-100bp
    market: { base: { shift: -1 } }
  # Tracker savers get half of Bank Rate, down from 70%.
  - name: lower-pass-through
    policy: { savings: { share: 50 } }

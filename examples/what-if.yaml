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
  # The same rise, of which tracker savers get half, and not 70%.
  - name: up-lower-pass-through
    market: { base: { shift: 1 } }
    pass_through: { tracker: 50 }

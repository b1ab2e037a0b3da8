# The building society's interest rate risk at the end of 2023: daybook risk examples/risk.yaml --output risk.html
title: The building society's interest rate risk
scenario: building-society.yaml

# Continuous zero rates, roughly the shape of sterling's curve on that day.
curve: { 1d: 5.25, 6m: 5, 1y: 4.6, 2y: 4, 5y: 3.4, 10y: 3.5, 25y: 4.1 }
shocks: basel
floor: pra
tier_1: 1000000

# The board sets these two rates, so say how much of a move it would pass on.
pass_through: { saver: 40, current: 0 }

behaviour:
  current: { kind: transactional, core: 80, life_years: 3 }
  saver: { kind: retail, core: 50, life_years: 2 }
  mortgage: { prepayment: 8 }

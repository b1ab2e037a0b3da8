# DAYBOOK_PLUGINS=examples/plugin/index.js npx daybook run examples/plugin/scenario.yaml
name: reward-saver
start: 2026-01-01
end: 2026-05-01

# Invented rates.
market:
  base: { 2025-12-01: 4, 2026-03-19: 3.5 }
  rival: { 2025-12-01: 2.5, 2026-02-02: 3 }
policy:
  savings: { rules: match_rival, rival: rival, market: base, margin: 0.75 }
products:
  reward: { rules: reward_saver@1, rate: { tracks: savings }, reward_rate: 1 }
settings:
  - { at: 2026-03-01, product: reward, key: fee, value: 2.50 }
  - { at: 2026-03-01, product: reward, key: rules, value: reward_saver@2 }

accounts:
  - { account: steady, product: reward, balance: 10000 }
  - { account: restless, product: reward, balance: 10000 }
payments:
  - { at: 2026-01-20, from: restless, amount: 100 }
  - { at: 2026-03-10, from: restless, amount: 100 }
  - { at: 2026-04-07, from: restless, amount: 100 }
  - { at: 2026-04-21, from: restless, amount: 100 }

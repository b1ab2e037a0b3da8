# An empty bank for trying the HTTP API. For one that keeps real time, add `clock: wall` and leave out `end`.
start: 2025-12-31
end: 2026-01-01
products:
  saver: { rules: savings, rate: 3.65 }
approvals: { settings: true, payments_over: 50000 }

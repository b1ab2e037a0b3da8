# The app's bank. Its clock is simulated, so that months pass in a moment. A real one has `clock: wall` and no dates.
name: app
start: 2026-01-01
end: 2026-01-02
products:
  everyday: { rules: current, rate: 0 }
  saver: { rules: savings, rate: 3.65 }

-- Up Migration

-- Whoever starts a day fixes when it ends, so that processes with different zone data agree on midnight.
-- They count only while bounds_of is today, since an older build starts a day without setting them.
alter table clock
  add column bounds_of date,
  add column day_start timestamptz,
  add column day_end timestamptz;

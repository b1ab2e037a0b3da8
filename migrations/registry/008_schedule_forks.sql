-- Up Migration

-- A schedule that an earlier build stored goes on making a bank of each variant, since someone may read those banks.
-- A new one projects its variants, unless its document says to keep them.
alter table schedules add column always_forks boolean not null default true;

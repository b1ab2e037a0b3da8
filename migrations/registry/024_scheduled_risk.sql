-- Up Migration

-- What a run of a risk file came to. Its comparison is of the pack's seven cases.
alter table schedule_runs add column pack json;

-- Up Migration

-- A variant's `seek` or `paths` takes rounds of runs. Its inquiry is a run that waits for all the others, and then
-- either adds the next round or stores the answer. A run of the task `paths` takes some paths through the pooled book.
alter table what_if_runs
  add task text check (task in ('inquiry', 'paths')),
  -- The variant that the task is for.
  add task_of integer,
  add input bytea,
  alter input set storage external;

-- It is there only to run one path exactly, and nobody is shown it.
alter table what_if_variants add is_trial boolean not null default false;

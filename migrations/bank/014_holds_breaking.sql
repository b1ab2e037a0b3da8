-- Up Migration

-- What the account's live holds reserve. It is kept here so that a payment needs no other read.
alter table accounts add column on_hold bigint not null default 0;

-- Each hold as it stands. Its id is its root's, and while it is live its expiry is parked under that root.
create table holds (
  cause_id bigint primary key,
  amount bigint not null,
  -- More than the amount, if a capture had an excess.
  captured bigint not null,
  expires_at timestamptz not null,
  status text not null constraint holds_status check (status in ('held', 'captured', 'voided', 'expired')),
  account text collate "C" not null,
  -- Null is outside the bank.
  payee text collate "C",
  reference text
);

create index holds_of_account on holds (account, cause_id);
create index holds_live on holds (cause_id) where status = 'held';

-- The roots that have captured, adjusted or voided a hold. A capture's root is its payment.
create table hold_changes (
  hold_id bigint not null,
  cause_id bigint not null,
  primary key (cause_id, hold_id)
);

create index hold_changes_of_hold on hold_changes (hold_id);

create trigger append_only before delete or truncate on holds execute function refuse_change();
create trigger append_only before update or delete or truncate on hold_changes execute function refuse_change();

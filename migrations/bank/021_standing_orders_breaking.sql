-- Up Migration

-- The bank's holidays are recorded as a setting, whose value is all of their dates.
alter table settings drop constraint settings_scope_check,
  add constraint settings_scope_check
    check (scope in ('treasury', 'policy', 'product', 'account', 'ledger', 'calendar'));

-- A standing order is a root with its terms as data, and its next run parked under it.
create index events_orders on events (account, id) where kind = 'standing_order';
create index events_orders_cancelled on events ((data ->> 'standing_order')) where kind = 'standing_order_cancellation';
create index events_orders_to on events ((data ->> 'to'), id) where kind = 'standing_order';

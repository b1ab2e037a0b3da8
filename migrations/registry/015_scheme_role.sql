-- Up Migration

alter table tokens drop constraint tokens_role_check,
  add constraint tokens_role_check check (role in ('viewer', 'service', 'scheme', 'maker', 'checker', 'admin'));

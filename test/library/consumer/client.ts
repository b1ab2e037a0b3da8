import createClient from 'openapi-fetch';
import type { paths } from './api.js';

const client = createClient<paths>({ baseUrl: 'http://127.0.0.1:3000' });
const params = { path: { bank: 'shop' } };

const opened = await client.POST('/v1/banks/{bank}/accounts', {
  params,
  body: { account: 'a', product: 'saver', rate: '2.5' },
});
if (opened.data && 'balance' in opened.data) console.log(opened.data.balance.length);

await client.POST('/v1/banks/{bank}/settings', {
  params,
  body: { product: 'saver', key: 'rate', value: { tracks: 'base', margin: '-1' } },
});

// @ts-expect-error An account has a product.
await client.POST('/v1/banks/{bank}/accounts', { params, body: { account: 'a' } });

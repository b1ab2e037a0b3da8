import { expect } from 'chai';
import { readEndpoints } from '#src/postgres/bank/endpoints.js';
import { InvalidInput } from '#src/values/errors.js';

const KEY = Buffer.alloc(24, 'hidden').toString('base64');
const sound = { url: 'https://post.example/hidden', secret: `whsec_${KEY}` };
const given = (changes) => JSON.stringify({ shop: { post: { ...sound, ...changes } } });

describe('DAYBOOK_ENDPOINTS', () => {
  it('gives none when it is empty, and takes an endpoint not to deduplicate unless told', () => {
    expect(readEndpoints('').size).to.equal(0);
    const endpoints = readEndpoints(given({}));
    expect(endpoints.get('shop').get('post')).to.include({ dailyCap: null, deduplicates: false });
    expect([
      ...readEndpoints(JSON.stringify({ shop: sound }))
        .get('shop')
        .keys(),
    ]).to.eql(['default']);
    expect(endpoints.get('constructor')).to.equal(undefined);
  });

  it('names the place of each mistake, and never quotes a secret or a URL', () => {
    const mistakes = [
      [given({}).slice(0, -1), 'is not JSON'],
      [given({ url: 'file:///hidden' }), 'shop.post.url: must be an http or https URL'],
      [given({ url: 'https://me:hidden@post.example' }), 'may not hold a user or a password'],
      [given({ secret: 'hidden!' }), 'shop.post.secret: must be base64'],
      [given({ secret: KEY.slice(0, 8) }), 'must be 24 bytes or more'],
      [given({ daily_cap: -1 }), 'shop.post.daily_cap'],
      [JSON.stringify({ shop: { 'Post Room': sound } }), 'snake_case'],
      [given({ cap: 1 }), '"cap"'],
      [given({ types: ['payments.*'] }), 'shop.post.types.0: must be *, a family'],
      [given({ types: 'payment.*' }), 'shop.post.types: must be a list'],
      [given({ types: ['*'], after: 'soon' }), 'shop.post.after: must be the `next`'],
      [given({ after: '7' }), 'shop.post.after: is a cursor in the changes, so it needs types'],
    ];
    for (const [text, words] of mistakes) {
      expect(() => readEndpoints(text), words)
        .to.throw(InvalidInput, words)
        .with.property('message')
        .that.does.not.match(new RegExp(`hidden|${KEY.slice(0, 8)}`));
    }
  });
});

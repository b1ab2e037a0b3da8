import { ById } from '../../operations/input.js';
import { found } from '../../operations/replies.js';
import { OPERATIONS } from '../../operations/table.js';
import { readHold, type HoldView } from '../../postgres/holds/views.js';
import { formOf } from '../forms.js';
import { page, type View } from '../page.js';

const whileHeld = {
  about: ['hold', 'id'],
  isOffered: (view: View) => (view.hold as HoldView).status === 'held',
} as const;

const backToIt = { ...whileHeld, next: () => undefined };

export const hold = page({
  name: 'hold',
  path: '/holds/:id',
  section: 'accounts',
  asks: ById.strip(),
  async read({ bank, asked: { id } }) {
    return { title: `Hold ${id}`, hold: found(await readHold(bank, id), 'hold', id) };
  },
  actions: {
    capture: formOf(OPERATIONS.capture_hold, {
      ...whileHeld,
      without: ['force', 'to_ledger', 'type', 'external_id', 'metadata'],
      button: 'Capture',
      blanks: { amount: 'all that is reserved' },
    }),
    adjust_hold: formOf(OPERATIONS.adjust_hold, { ...backToIt, button: 'Change the hold' }),
    void: formOf(OPERATIONS.void_hold, { ...backToIt, button: 'Void the hold' }),
  },
});

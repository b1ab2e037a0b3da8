import { closing, freeze, link, opening, unfreeze } from './accounts.js';
import { apply } from './apply.js';
import { cancellation, instance } from './instances.js';
import { adjustment, payment, reversal } from './payments.js';
import { setAside } from './set-aside.js';
import { publication, setting, withdrawal } from './terms.js';

/** Every command, by the kind of root that it writes. */
export const COMMANDS = {
  payment,
  reversal,
  adjustment,
  opening,
  freeze,
  unfreeze,
  link,
  closing,
  set_aside: setAside,
  publication,
  setting,
  withdrawal,
  apply,
  instance,
  cancellation,
};

/** Keeps a live page up to date in place. Every page works without this. */

import morphdom from './morphdom.js';

const RETRY_SECONDS = 5;

const edited = new WeakSet();
let isLeaving = false;

addEventListener('input', ({ target }) => edited.add(target));
addEventListener('submit', ({ target, submitter }) => {
  if (target.method !== 'post') return;
  isLeaving = true;
  submitter?.setAttribute('aria-busy', 'true');
});
addEventListener('pageshow', ({ persisted }) => persisted && location.reload());

/** What someone is typing, or has typed or opened, is theirs. */
const KEEPING = {
  onBeforeElUpdated(shown, fresh) {
    if (shown.matches('details')) fresh.open = shown.open;
    const isField = shown.matches('input:not([type=hidden]), select, textarea');
    const isTheirs = edited.has(shown) || shown === document.activeElement;
    return !(isField && isTheirs) && !shown.isEqualNode(fresh);
  },
};

async function update() {
  const response = await fetch(location.href);
  // The session has ended, or the bank has gone.
  if (response.redirected || response.status === 404) return location.assign(response.url);
  if (!response.ok) throw new Error(response.statusText);
  const { body } = new DOMParser().parseFromString(await response.text(), 'text/html');
  if (!isLeaving) morphdom(document.body, body, KEEPING);
}

for (let seconds = Number(document.body.dataset.live); seconds > 0;) {
  await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  if (document.hidden || isLeaving || !getSelection().isCollapsed) continue;
  try {
    await update();
    seconds = Number(document.body.dataset.live);
  } catch {
    document.querySelector('#offline').hidden = isLeaving;
    seconds = RETRY_SECONDS;
  }
}

export { matchRival } from './match-rival.js';
export { rewardSaver1, rewardSaver2 } from './reward-saver.js';

import type { Memory } from '../stores/market-store.js';

/** `sessionStorage`, which throws where the user has blocked it. The page then works, and keeps nothing over a reload. */
export const sessionMemory: Memory = {
  getItem: (key) => unlessBlocked(() => sessionStorage.getItem(key)),
  setItem: (key, value) => unlessBlocked(() => sessionStorage.setItem(key, value)),
};

function unlessBlocked<T>(use: () => T): T | null {
  try {
    return use();
  } catch {
    return null;
  }
}

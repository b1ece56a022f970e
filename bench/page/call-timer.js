// Times a panel's calls from outside: by its events, and by the end of its IndexedDB transactions.

/** Each call adds the ms from the model's reply to the receipt, and to the end of the write that holds the receipt. */
export function timeCalls(panel) {
  const calls = [];
  let repliedAt;
  let unstored;
  panel.addEventListener('agent-reply', () => (repliedAt = performance.now()));
  panel.addEventListener(
    'agent-receipt',
    () => (unstored = { began: repliedAt, receipt: performance.now() - repliedAt }),
  );

  const { put } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = function (value, key) {
    if (unstored && typeof value === 'string' && value.includes('"type":"receipt"')) {
      const { began, receipt } = unstored;
      unstored = undefined;
      this.transaction.addEventListener('complete', () => calls.push({ receipt, stored: performance.now() - began }));
    }
    return put.call(this, value, key);
  };
  return calls;
}

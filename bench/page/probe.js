// The in-page half of the harness: drives one adapter and watches for painted text.
const TAIL_NODES = 80;
let adapter;
let staged;

/** Text nodes from last to first, through open shadow roots. */
function* textBackwards(parent) {
  for (let node = parent.lastChild; node; node = node.previousSibling) {
    if (node.nodeType === Node.TEXT_NODE) yield node;
    else if (node.localName !== 'style') yield* textBackwards(node);
  }
  if (parent.shadowRoot) yield* textBackwards(parent.shadowRoot);
}

/** Looks only at the last few text nodes, so its cost does not grow with the transcript. */
function findAtTail(marker) {
  const root = adapter.root();
  if (!root) return null;
  let tail = '';
  let left = TAIL_NODES;
  for (const node of textBackwards(root)) {
    tail = node.data.slice(-200) + tail;
    if (tail.includes(marker)) return node;
    if (node.data.trim() && --left === 0) break;
  }
  return null;
}

/** Resolves in the next frame after all rAF callbacks and layout, just before paint. */
const beforePaint = () =>
  new Promise((resolve) => {
    const observer = new ResizeObserver(() => {
      observer.disconnect();
      resolve();
    });
    requestAnimationFrame(() => observer.observe(document.documentElement));
  });

const nextTask = () => scheduler.postTask(() => {}, { priority: 'user-blocking' });

async function painted(marker) {
  do await beforePaint();
  while (!findAtTail(marker));
  await nextTask();
}

const longTasks = [];
new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((entry) => entry.duration))).observe({
  type: 'longtask',
});

globalThis.bench = {
  async load(name) {
    adapter = (await import(`/adapters/${name}.js`)).default;
    await adapter.load();
  },
  /** Hands over the options of `mount` ahead of it, so that moving them is not measured. */
  stage(json) {
    staged = JSON.parse(json);
  },
  async mount(marker) {
    const start = performance.now();
    await adapter.mount(document.getElementById('host'), staged);
    if (marker) await painted(marker);
    return performance.now() - start;
  },
  send(text) {
    Promise.resolve(adapter.send(text)).catch(reportError);
  },
  painted,
  takeLongTasks: () => longTasks.splice(0),
  /** How many of each tag the last reply holds. */
  counts: (tags) => Object.fromEntries(tags.map((tag) => [tag, adapter.reply().querySelectorAll(tag).length])),
};

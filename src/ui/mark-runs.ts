/** A browser takes quadratic time to shape a run of combining marks. No writing system needs a longer one than this. */
export const MARK_RUN = /([\p{M}\p{Cf}\p{Emoji_Modifier}]{30})/gu;

const HAIR_SPACE = '\u200a';
const watched = new WeakSet<Node>();

function breakRuns(node: Node): void {
  // Markdown ends its own runs, and adds no character to do so.
  if (node instanceof Element && !node.matches('.markdown')) node.childNodes.forEach(breakRuns);
  if (!(node instanceof Text)) return;
  const { data } = node;
  const broken = data.replace(MARK_RUN, (run, _, at) =>
    data[at + run.length] === HAIR_SPACE ? run : run + HAIR_SPACE,
  );
  if (broken.length > data.length) node.data = broken;
}

/** From now on, ends each long run of marks in any text under `root`, before it is laid out. The log stays as it is. */
export function watchMarkRuns(root: Node): void {
  if (watched.has(root)) return;
  watched.add(root);
  root.childNodes.forEach(breakRuns);
  new MutationObserver((records) => {
    for (const { target, addedNodes } of records) {
      if ((target instanceof Element ? target : target.parentElement)?.closest('.markdown')) continue;
      if (target instanceof Text) breakRuns(target);
      addedNodes.forEach(breakRuns);
    }
  }).observe(root, { subtree: true, childList: true, characterData: true });
}

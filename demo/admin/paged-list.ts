import { ref, shallowRef } from 'vue';
import { PAGE_SIZE, type Paged } from './user.js';

/** One page of a list that the server keeps. Its fields have the names that a table's kit takes. */
export function pagedList<Row>(request: (page: number) => Promise<Paged<Row>>) {
  const list = { rows: shallowRef<Row[]>([]), total: ref(0), page: ref(1), loading: ref(false), loadError: ref('') };
  const { rows, total, page, loading, loadError } = list;
  let latest = 0;

  async function load(): Promise<void> {
    const number = ++latest;
    loading.value = true;
    const answer = await request(page.value).catch((error: Error) => error);
    // A slow answer to an earlier request must not replace a newer one.
    if (number !== latest) return;
    const failed = answer instanceof Error;
    if (!failed && !answer.rows.length && page.value > 1) {
      page.value = Math.ceil(answer.total / PAGE_SIZE) || 1;
      return load();
    }
    loadError.value = failed ? answer.message : '';
    [rows.value, total.value] = failed ? [[], 0] : [answer.rows, answer.total];
    loading.value = false;
  }

  return { ...list, load };
}

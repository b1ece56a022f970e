// Which of the differences between the states before and after a call are that call's own.
import { isUnread } from '../targets/describe.js';
import { diff, type Change } from '../util/diff.js';
import { isObject, type Json } from '../util/json.js';
import { leavesOf, listOf, namedRows } from './named-rows.js';

export interface Observation {
  before?: Json;
  after?: Json;
  input?: Json;
  result?: Json;
  /** Something else may have changed the state too, or the call did not succeed. Only what it asked for is its own. */
  strict?: boolean;
}

export interface Attribution {
  /** What the call changed. */
  own: Change[];
  /** The other differences: what followed from the call, a row that moved in from another page, or the user's edit. */
  others: Change[];
  /** The input explains none of `own`, so something else, such as a server's push, may have caused it. */
  inferred?: boolean;
}

/** Nothing differs from a state that could not be read. */
export const differences = (before: Json | undefined, after: Json | undefined): Change[] =>
  before === undefined || after === undefined || isUnread(before) || isUnread(after) ? [] : diff(before, after);

const isItem = ({ path }: Change): boolean => typeof path.at(-1) === 'number';
const isAddition = (change: Change): boolean => isItem(change) && change.before === undefined;
const isRemoval = (change: Change): boolean => isItem(change) && change.after === undefined;

/** The values of each field, as text, since a store may keep the number 7 as "7". */
function valuesByField(value: Json | undefined): Map<string, Set<string>> {
  const values = new Map<string, Set<string>>();
  for (const [field, leaf] of leavesOf(value))
    values.set(field, (values.get(field) ?? new Set<string>()).add(String(leaf)));
  return values;
}

export function attributeChanges({ before, after, input, result, strict }: Observation): Attribution {
  const all = differences(before, after);
  if (!all.length) return { own: [], others: [] };
  const given = valuesByField(input);
  const givenValues = new Set([...given.values()].flatMap((values) => [...values]));
  const returnedIds = new Set(
    leavesOf(result).flatMap(([field, value]) => (/^$|(^id|Id|_id|^key)s?$/.test(field) ? String(value) : [])),
  );
  const named = namedRows(before, input);
  const namedIds = new Set(named.map(({ list, id }) => `${list} ${id}`));
  const namedLists = new Set(named.map(({ list }) => list));

  /** Whether the input names one of the rows that the change is in. */
  function isInNamedRow({ path, rows = [] }: Change): boolean {
    const lists = path.flatMap((part, at) => (typeof part === 'number' ? listOf(path.slice(0, at)) : []));
    return rows.some(({ id }) => lists.some((list) => namedIds.has(`${list} ${id}`)));
  }

  /** Whether a value holds something that the input gave, and nothing that contradicts it. */
  function matchesInput(value: Json | undefined, field: string): boolean {
    const leaves = leavesOf(value, field).map(([name, leaf]) => [name, String(leaf)] as const);
    const found = valuesByField(isObject(value) ? value : { [field]: value ?? null });
    const contradicts = [...found].some(
      ([name, values]) => given.has(name) && ![...values].some((leaf) => given.get(name)!.has(leaf)),
    );
    // Under another field's name, a number or a boolean is equal by chance too often.
    const isTelling = (leaf: string): boolean =>
      givenValues.has(leaf) && (!isObject(value) || !/^(true|false|null|[\d.-]*)$/.test(leaf));
    return !contradicts && leaves.some(([name, leaf]) => given.get(name)?.has(leaf) || isTelling(leaf));
  }

  function isAskedFor(change: Change): boolean {
    const field = change.path.findLast((part) => typeof part === 'string') ?? '';
    const row = change.rows?.at(-1);
    const isWholeRow = isItem(change) && isObject(change.before ?? change.after);
    // The input is the whole new list, so the call removed what that leaves out.
    if (isRemoval(change) && isObject(input) && Array.isArray(input[field])) return !strict;
    // A row whose id the input gives may only have been edited, and moved up from another page.
    if (isAddition(change) && isWholeRow && row && given.get('id')?.has(row.id)) {
      if (strict || (all.some(isRemoval) && all.every(({ rows }) => rows))) return false;
    }
    if (isAddition(change)) return (isWholeRow && row && returnedIds.has(row.id)) || matchesInput(change.after, field);
    if (isRemoval(change)) {
      if (!isWholeRow) return givenValues.has(String(change.before)) || (!strict && given.has(field));
      // A row whose fields were edited has not been deleted. It has left the filter or the page.
      const edits = [...valuesByField(change.before)].some(
        ([name, old]) => given.get(name)?.size === 1 && !old.has([...given.get(name)!][0]!),
      );
      if (!row) return matchesInput(change.before, field);
      return isInNamedRow(change) && !edits && (!strict || namedIds.has(`${listOf(change.path)} ${row.id}`));
    }
    if (row && !isInNamedRow(change) && (strict || namedLists.size)) return false;
    if (!strict)
      return (
        Boolean(row && isInNamedRow(change)) ||
        change.path.some((part) => isObject(input) && Object.hasOwn(input, part)) ||
        given.has(field)
      );
    return typeof change.after === 'object' && change.after !== null
      ? isObject(input) && Object.hasOwn(input, field) && !diff(input[field], change.after).length
      : Boolean(given.get(field)?.has(String(change.after)));
  }

  let own = all.filter(isAskedFor);
  const inferred = !strict && !own.length;
  if (strict) {
    // Of several new rows that fit one input, any may be the user's.
    const added = own.filter(isAddition);
    const returned = added.filter(({ rows }) => returnedIds.has(rows?.at(-1)?.id ?? ''));
    const sure = new Set(returned.length || added.length > 1 ? returned : added);
    own = own.filter((change) => !isAddition(change) || sure.has(change));
  } else if (inferred) {
    // The input explains nothing, so the call gets every change that is not a paged list sliding along.
    const listsWith = (test: (change: Change) => boolean): Set<string> =>
      new Set(all.filter(test).map(({ path }) => listOf(path)));
    const [grown, shrunk] = [listsWith(isAddition), listsWith(isRemoval)];
    const isSlide = (change: Change): boolean => {
      const list = listOf(change.path);
      if (!isItem(change) || !isObject(change.before ?? change.after)) return false;
      if (grown.has(list) && shrunk.has(list)) return true;
      return isRemoval(change)
        ? namedLists.has(list) || given.has('id')
        : leavesOf(change.after).some(([name]) => name !== 'id' && given.has(name));
    };
    own = all.some(isSlide) ? [] : all.filter((change) => !change.rows || !namedLists.size || isItem(change));
  }
  const claimed = new Set(own);
  return { own, others: all.filter((change) => !claimed.has(change)), inferred };
}

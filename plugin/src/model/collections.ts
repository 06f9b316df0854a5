/** Orders by code unit, so that output does not depend on the machine's locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function append<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const value of values) append(groups, keyOf(value), value);
  return groups;
}

/** `push(...values)`, for a list of any length. */
export function addAll<V>(list: V[], values: V[]): void {
  for (const value of values) list.push(value);
}

export function unique<V>(values: Iterable<V>): V[] {
  return [...new Set(values)];
}

export function uniqueBy<V>(values: Iterable<V>, keyOf: (value: V) => unknown): V[] {
  const seen = new Set<unknown>();
  return [...values].filter((value) => seen.size < seen.add(keyOf(value)).size);
}

/** The values that pass the test, or all of them if none does. */
export function prefer<V>(values: V[], test: (value: V) => unknown): V[] {
  if (values.length < 2) return values;
  const passed = values.filter(test);
  return passed.length > 0 ? passed : values;
}

/** The values that share the highest score. */
export function highest<V>(values: V[], scoreOf: (value: V) => number): V[] {
  if (values.length < 2) return values;
  const scores = values.map(scoreOf);
  const top = scores.reduce((a, b) => Math.max(a, b));
  return values.filter((_, i) => scores[i] === top);
}

/** The value that all entries share, if there is one. */
export function agreed<V>(values: (V | undefined)[]): V | undefined {
  return values.every((value) => value === values[0]) ? values[0] : undefined;
}

/** For a function that outlives its keys, as one does that is asked about each reload's symbols. */
export function memoizeWeakly<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key)!;
}

export function memoize<K, V>(compute: (key: K) => V): (key: K) => V {
  const known = new Map<K, V>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined && !known.has(key)) known.set(key, (value = compute(key)));
    return value as V;
  };
}

/** Everything that `next` leads to from `starts`, those included, nearest first. */
export function reachable<V>(starts: Iterable<V>, next: (value: V) => V[]): Set<V> {
  const found = new Set(starts);
  found.forEach((value) => next(value).forEach((following) => found.add(following)));
  return found;
}

/** How many of these ascending numbers are at most `limit`. */
export function countUpTo(numbers: number[], limit: number): number {
  return firstIndex(numbers, (number) => number > limit);
}

/** The first index at which a test holds that, once true, stays true. The length if it never does. */
export function firstIndex<V>(values: V[], test: (value: V) => boolean): number {
  let low = 0;
  for (let high = values.length; low < high;) {
    const middle = (low + high) >> 1;
    if (test(values[middle]!)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Gives each value a number of its own, in the order in which they are first asked for. */
export function numbering<V>(): (value: V) => number {
  let count = 0;
  return memoize(() => count++);
}

/** For a field that is left out when it would be empty. */
export function orNone<V>(list: V[]): V[] | undefined {
  return list.length > 0 ? list : undefined;
}

/** Orders the numbers in text by their values: `sm_80` before `sm_100`. */
export const compareNaturally: (a: string, b: string) => number = new Intl.Collator('en', {numeric: true}).compare;

/** A kernel spills when a function that it calls does. ptxas reports each function that is not inlined on lines of its own. */
import {agreed, groupBy, memoize, reachable} from '../model/collections.js';
import {parseDemangled} from '../model/demangled.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import {isDeviceFunction, type RefSymbol} from '../model/reference.js';
import type {Callee, LogEntry, Run} from './logs/entry.js';

/** Returns a function that adds its callees' spills to a kernel's report. */
export function calleeSpills(
  runs: Run[],
  index: ReferenceIndex,
  demangle: (name: string) => string,
): (kernel: RefSymbol, entry: LogEntry) => LogEntry {
  // A clone for one kernel is called `$_Z6kernelv$_Z6calleev` or `_Z6calleev$1`.
  const nameOf = memoize(
    (mangled: string): string => parseDemangled(demangle(mangled.replace(/^\$.*\$|\$\d+$/, ''))).name,
  );
  const all = runs.flatMap(({callees}) => callees);
  const byName = groupBy(all, ({mangled}) => nameOf(mangled));
  const known = new Set(index.symbols.filter(isDeviceFunction).map(({qualified}) => qualified));
  const calledBy = memoize((kernel: RefSymbol): Set<string> => {
    const [, ...callees] = reachable([kernel], (fn) => index.callsFrom(fn).map(({to}) => to));
    return new Set(callees.map(({qualified}) => qualified));
  });
  return (kernel, entry) => {
    if (all.length === 0 || entry.spillStoreBytes === undefined) return entry;
    const inRun = entry.run?.callees ?? [];
    const isSeparate = entry.isRelocatable || inRun.some((callee) => callee.isSeparate || !callee.after);
    // In a whole program, each function is compiled again for each kernel, and is reported right after it.
    const following = isSeparate ? [] : inRun.filter(({after}) => after === entry.mangled);
    const isOwn = (name: string): boolean => !known.has(name) || calledBy(kernel).has(name);
    // A callee of this run that was not compiled by itself is among `following` already.
    const reportsOf = (name: string): Callee[] => {
      const near = inRun.filter(({mangled}) => nameOf(mangled) === name);
      return near.length > 0
        ? isSeparate
          ? near
          : []
        : (byName.get(name) ?? []).filter((callee) => callee.isSeparate);
    };
    const reports = [
      ...following.filter(({mangled}) => isOwn(nameOf(mangled))).map((callee) => [callee]),
      ...Array.from(calledBy(kernel), reportsOf).filter(({length}) => length > 0),
    ];
    // Of a template's instances or a function's clones, the log does not say which one is called.
    const total = (figure: 'spillStoreBytes' | 'spillLoadBytes'): number | undefined => {
      const each = reports.map((own) => agreed(own.map((callee) => callee[figure])));
      const least = reports.map((own) => Math.min(...own.map((callee) => callee[figure] ?? 0)));
      const sum = least.reduce((a, b) => a + b, entry[figure] ?? 0);
      return sum === 0 && each.includes(undefined) ? undefined : sum;
    };
    return {...entry, spillStoreBytes: total('spillStoreBytes'), spillLoadBytes: total('spillLoadBytes')};
  };
}

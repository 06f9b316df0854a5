/** Registers, spills and occupancy, from the logs that a build has printed. */
import {existsSync} from 'node:fs';
import path from 'node:path';
import {globby} from 'globby';
import {dynamicSharedBytes, threadsPerBlock} from '../analyze/extents.js';
import type {Analysis} from '../analyze/index.js';
import type {Launch, Program} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import {append, compareText, groupBy, unique, uniqueBy} from '../model/collections.js';
import {parseDemangled} from '../model/demangled.js';
import {openDemangler} from '../model/demangler.js';
import {plural, warning} from '../model/diagnostics.js';
import {figuresOf} from '../model/figures.js';
import {occupancyOf} from '../model/occupancy.js';
import type {RefOccupancy, RefResource} from '../model/reference.js';
import type {Diagnostic} from '../model/types.js';
import {readDemangler} from '../sources/demangler.js';
import {KernelFinder} from './join.js';
import type {LogEntry} from './logs/entry.js';
import {readLog} from './logs/index.js';

export interface Resources {
  byKernel: Map<Entity, RefResource[]>;
  diagnostics: Diagnostic[];
}

const ADVICE =
  'Compile with "nvcc -Xptxas -v", or for AMD with "-Rpass-analysis=kernel-resource-usage", and keep standard error.';

const report = (message: string): Diagnostic => warning('build-log', '', 1, message);

async function readLogs(folder: string, globs: string[]): Promise<{entries: LogEntry[]; diagnostics: Diagnostic[]}> {
  const entries: LogEntry[][] = [];
  const diagnostics: Diagnostic[] = [];
  for (const glob of globs) {
    const literal = path.resolve(folder, glob);
    const options = {
      cwd: folder,
      absolute: true,
      dot: true,
      followSymbolicLinks: false,
      suppressErrors: true,
      expandDirectories: false,
    };
    const files = existsSync(literal) ? [literal] : (await globby(glob, options)).sort(compareText);
    const logs = [];
    for (const file of files) logs.push(await readLog(file).catch(() => undefined));
    const found = logs.flatMap((log) => log?.entries ?? []);
    const mixed = logs.reduce((count, log) => count + (log?.mixed ?? 0), 0);
    // A whole path would name the machine that the site was built on.
    const name = `The build log "${path.isAbsolute(glob) ? path.basename(glob) : glob}"`;
    if (logs.includes(undefined)) diagnostics.push(report(`${name} cannot be read as a file.`));
    else if (found.length + mixed === 0)
      diagnostics.push(report(`${name} ${files.length > 0 ? "has no kernel's figures" : 'was not found'}. ${ADVICE}`));
    if (mixed > 0)
      diagnostics.push(
        report(
          `${name} has the lines of ${plural(mixed, 'kernel')} mixed up, so they are left out. Build with Ninja, or with "make --output-sync".`,
        ),
      );
    entries.push(found);
  }
  return {entries: entries.flat(), diagnostics};
}

function occupanciesOf({arch, registers, sharedBytes, barriers}: LogEntry, launches: Launch[]): RefOccupancy[] {
  const found = launches.flatMap((launch): RefOccupancy[] => {
    const [threads, dynamicBytes] = [threadsPerBlock(launch), dynamicSharedBytes(launch)];
    if (!threads || dynamicBytes === undefined || sharedBytes === undefined || launch.isAmbiguous) return [];
    const occupancy = occupancyOf(arch, {registers, barriers, threads, sharedBytes: sharedBytes + dynamicBytes});
    return occupancy
      ? [{file: launch.from.unit.index, line: launch.call.line, threads, dynamicBytes, ...occupancy}]
      : [];
  });
  return uniqueBy(found, (occupancy) => JSON.stringify(occupancy));
}

/** The last report of a kernel counts, with the linker's figures over the compiler's. */
function settle(reports: LogEntry[]): LogEntry {
  return reports
    .toSorted((a, b) => Number(!!a.isLinked) - Number(!!b.isLinked))
    .reduce((earlier, later) => ({...earlier, ...later}));
}

export async function findResources(
  folder: string,
  globs: string[],
  program: Program,
  analysis: Analysis,
): Promise<Resources> {
  const byKernel = new Map<Entity, RefResource[]>();
  const {entries, diagnostics} = await readLogs(folder, globs);
  if (entries.length === 0) return {byKernel, diagnostics};
  const demangle = await openDemangler(readDemangler());
  const finder = new KernelFinder(program, analysis);
  const launches = groupBy(program.launches, ({kernel}) => kernel);
  const joined = entries.map((entry) => {
    // With relocatable code, a static kernel's name has its file's before it.
    const instance = demangle(
      entry.mangled.replace(/^__nv_static_(\d+)_(.*)/, (_, length: string, rest: string) =>
        rest.slice(Number(length) + 1),
      ),
    );
    return {entry, instance, kernel: finder.find(entry.mangled, instance, entry.arch, entry.sources)};
  });
  for (const [run, together] of groupBy(joined, ({entry}) => entry.run)) {
    const open = run ? together.filter(({kernel, entry}) => !kernel && entry.sources.length === 0) : [];
    const sources = open.length > 0 ? finder.sourcesHolding(together.flatMap(({kernel}) => kernel ?? [])) : [];
    for (const one of open) one.kernel = finder.find(one.entry.mangled, one.instance, one.entry.arch, sources);
  }
  for (const [kernel, own] of groupBy(joined, (found) => found.kernel)) {
    for (const same of kernel ? groupBy(own, ({instance, entry}) => `${instance} ${entry.arch}`).values() : []) {
      const {instance} = same[0]!;
      const entry = settle(same.map((found) => found.entry));
      const isTemplate = kernel!.templateParams !== undefined && !kernel!.enclosing && kernel!.name !== 'operator()';
      const variant = isTemplate ? finder.instanceOf(kernel!, parseDemangled(instance).args) : undefined;
      const sites = variant ? variant.launches : isTemplate ? [] : (launches.get(kernel!) ?? []);
      append(byKernel, kernel!, {
        instance,
        arch: entry.arch,
        ...figuresOf(entry),
        occupancy: occupanciesOf(entry, sites),
      });
    }
  }
  const strays = unique(joined.flatMap(({kernel, instance}) => (kernel ? [] : instance)));
  if (strays.length > 0)
    diagnostics.push(
      report(
        `${plural(strays.length, 'compiled kernel')} in the build logs could not be joined to one kernel in this folder, such as "${parseDemangled(strays[0]!).name}".`,
      ),
    );
  return {byKernel, diagnostics};
}

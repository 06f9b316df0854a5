import {stripVTControlCharacters} from 'node:util';
import {unique} from '../../model/collections.js';
import {linesOf} from '../files.js';
import {amdgpu} from './amdgpu.js';
import {Compilations} from './compilations.js';
import {cuobjdump} from './cuobjdump.js';
import type {LineReader, LogContext, LogEntry, Run} from './entry.js';
import {nvlink} from './nvlink.js';
import {ptxas} from './ptxas.js';

const READERS: ((context: LogContext) => LineReader)[] = [ptxas, nvlink, cuobjdump, amdgpu];

const ARCH_FLAG = /(?:-arch[= ]|code=\[?(?:compute_\w+,)?|--gpu-architecture[= ]|-mcpu=)"?(sm_\w+|gfx\w+)/g;

/** Streams one log. A report that comes again with the same figures, as a header's kernel does for each file, is kept once. */
export async function readLog(file: string): Promise<{entries: LogEntry[]; runs: Run[]; mixed: number}> {
  const entries = new Map<string, LogEntry>();
  const compilations = new Compilations();
  let mixed = 0;
  const runs: Run[] = [];
  const context: LogContext = {
    archs: [],
    sources: () => compilations.sources(),
    startRun() {
      compilations.sources();
      runs.push({callees: []});
    },
    addCallee(callee) {
      const copy = structuredClone(callee);
      runs.at(-1)?.callees.push(copy);
      return copy;
    },
    add({sources, ...entry}) {
      // A copy, since a slice of a line would keep that whole part of the log in memory.
      const figures = JSON.stringify(entry);
      const key = `${figures} ${sources.length === 1 ? sources[0] : ''}`;
      const {isRelocatable} = compilations;
      if (!entries.has(key))
        entries.set(key, {
          ...(JSON.parse(figures) as LogEntry),
          sources,
          run: runs.at(-1),
          isRelocatable,
          times: 0,
          log: file,
        });
      entries.get(key)!.times!++;
      if (!entry.isLinked && context.archs.length === 0 && entry.arch.startsWith('sm_')) context.archs = [entry.arch];
    },
    countUnfinished: (change) => void (mixed += change),
  };
  const readers = READERS.map((reader) => reader(context));
  for await (const lines of linesOf(file)) {
    for (const written of lines) {
      const line = written.includes('\x1b') ? stripVTControlCharacters(written) : written;
      if (readers.some((read) => read(line))) continue;
      const archs = [...line.matchAll(ARCH_FLAG)].map(([, arch]) => arch!);
      if (archs.length > 0) context.archs = unique(archs).sort();
      compilations.read(line);
    }
  }
  return {entries: [...entries.values()], runs, mixed};
}

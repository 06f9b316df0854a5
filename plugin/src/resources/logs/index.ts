import {createReadStream} from 'node:fs';
import {stripVTControlCharacters} from 'node:util';
import {getBOMEncoding} from '@exodus/bytes/encoding.js';
import {unique} from '../../model/collections.js';
import {amdgpu} from './amdgpu.js';
import {cuobjdump} from './cuobjdump.js';
import type {LineReader, LogContext, LogEntry} from './entry.js';
import {nvlink} from './nvlink.js';
import {ptxas} from './ptxas.js';

const READERS: ((context: LogContext) => LineReader)[] = [ptxas, nvlink, cuobjdump, amdgpu];

/** No report has a longer line. */
const MAX_LINE_LENGTH = 1 << 20;
const ARCH_FLAG = /(?:-arch[= ]|code=\[?(?:compute_\w+,)?|--gpu-architecture[= ]|-mcpu=)"?(sm_\w+|gfx\w+)/g;
/** A line that compiles a file, or says that it will. */
const COMPILES = /\b(nvcc|hipcc|clang\S*|Building|Compiling|member|identifier =)\s/;
const SOURCE = /[^\s:"'=]+\.(?:cu|hip)(?=\.o(?:bj)?\b|["'\s]|$)/;

async function* linesOf(file: string): AsyncGenerator<string[]> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let rest = '';
  for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) {
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8');
    const lines = (rest + decoder.decode(chunk, {stream: true})).split(/[\r\n]+/);
    rest = lines.pop()!.slice(-MAX_LINE_LENGTH);
    yield lines;
  }
  yield [rest];
}

/** Follows which file is being compiled. Ninja prints a file's output right after its name, and a parallel `make` does not. */
class Compilations {
  private readonly announced = new Set<string>();
  private last: string | undefined;
  private hasOutput = true;
  private isParallel = false;

  announce(line: string): void {
    const source = COMPILES.test(line) ? SOURCE.exec(line)?.[0] : undefined;
    if (!source || this.last?.endsWith(source.replace(/.*\//, ''))) return;
    this.isParallel ||= !this.hasOutput && !/\[\d+\/\d+\]/.test(line);
    [this.last, this.hasOutput] = [source, false];
    this.announced.add(source);
  }

  sources(): string[] {
    this.hasOutput = true;
    return this.isParallel ? [...this.announced] : this.last ? [this.last] : [];
  }
}

/** Streams one log. A report that comes again with the same figures, as a header's kernel does for each file, is kept once. */
export async function readLog(file: string): Promise<{entries: LogEntry[]; mixed: number}> {
  const entries = new Map<string, LogEntry>();
  const compilations = new Compilations();
  let mixed = 0;
  let run: symbol | undefined;
  const context: LogContext = {
    archs: [],
    sources: () => compilations.sources(),
    startRun: () => void (run = Symbol()),
    add(entry) {
      // A copy, since a slice of a line would keep that whole part of the log in memory.
      const key = JSON.stringify(entry);
      if (!entries.has(key)) entries.set(key, {...(JSON.parse(key) as LogEntry), run});
      if (!entry.isLinked && context.archs.length === 0 && entry.arch.startsWith('sm_')) context.archs = [entry.arch];
    },
    drop: (count) => void (mixed += count),
  };
  const readers = READERS.map((reader) => reader(context));
  for await (const lines of linesOf(file)) {
    for (const written of lines) {
      const line = written.includes('\x1b') ? stripVTControlCharacters(written) : written;
      if (readers.some((read) => read(line))) continue;
      const archs = [...line.matchAll(ARCH_FLAG)].map(([, arch]) => arch!);
      if (archs.length > 0) context.archs = unique(archs).sort();
      compilations.announce(line);
    }
  }
  return {entries: [...entries.values()], mixed};
}

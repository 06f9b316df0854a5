/** Profiles that are CSV tables. The tool's and the program's own output may stand around a table. */
import {Readable} from 'node:stream';
import {CsvError, parse} from 'csv-parse';
import {linesOf} from '../files.js';
import {cutOff, ProfileFault, type Recording} from './recording.js';

/** A short row lacks its last columns. */
export type Row = Record<string, string | undefined>;

export interface TableFormat {
  /** These two are tried on a line without its quotes. */
  header: RegExp;
  row: RegExp;
  /** The first line that is no row ends the table. Otherwise such lines are passed over. */
  isUnbroken?: boolean;
  read(rows: AsyncIterable<Row>, recording: Recording): Promise<void>;
}

const NANOSECONDS: Record<string, number> = {n: 1, u: 1e3, µ: 1e3, μ: 1e3, m: 1e6, s: 1e9};

/** For `ns`, `usecond` and the like. */
export function nanosecondsPer(unit: string | undefined): number {
  return NANOSECONDS[unit?.[0] ?? ''] ?? NaN;
}

/** A summary gives each row's share, which shows whether rows are missing at its end. */
export function checkShares(rows: {nanoseconds: number; percent: number}[]): void {
  const total = rows.reduce((sum, {nanoseconds}) => sum + nanoseconds, 0);
  if (rows.some(({nanoseconds, percent}) => (100 * nanoseconds) / total > percent + 1)) throw cutOff();
}

async function formatOf(file: string, formats: TableFormat[]): Promise<TableFormat> {
  let isEmpty = true;
  for await (const lines of linesOf(file)) {
    for (const line of lines) {
      if (line.includes('\0')) throw new ProfileFault('is a binary file, and no table or trace.');
      const format = formats.find(({header}) => header.test(line.replaceAll('"', '')));
      if (format) return format;
      if (/^==ERROR==/.test(line)) throw new ProfileFault("has only the profiler's error, and no table.");
      if (line.includes('does not contain CUDA kernel data'))
        throw new ProfileFault('has no kernel that ran on a GPU.');
      isEmpty &&= !line.trim();
    }
  }
  throw new ProfileFault(
    isEmpty
      ? 'is empty.'
      : 'is neither a trace of PyTorch (.json), nor a CSV table of kernels from Nsight Compute, Nsight Systems or rocprof.',
  );
}

async function* tableIn(file: string, {header, row, isUnbroken}: TableFormat): AsyncGenerator<string> {
  let first: string | undefined;
  let [hasEnded, isQuoted] = [false, false];
  for await (const lines of linesOf(file)) {
    for (const line of lines.filter(Boolean)) {
      const plain = line.replaceAll('"', '');
      if (isUnbroken && line === first)
        throw new ProfileFault('has several tables of kernels. Give each in a file of its own.');
      if (!hasEnded && (first ? isQuoted || row.test(plain) : header.test(plain))) {
        first ??= line;
        // An odd number of quotes opens or closes a cell that runs over several lines.
        isQuoted = isQuoted !== ((line.length - plain.length) % 2 === 1);
        yield `${line}\n`;
      } else hasEnded ||= !!first && !!isUnbroken;
    }
  }
}

export async function readTable(file: string, formats: TableFormat[], recording: Recording): Promise<void> {
  const format = await formatOf(file, formats);
  const rows = Readable.from(tableIn(file, format)).compose(parse({columns: true, relaxColumnCountLess: true}));
  await format.read(rows as AsyncIterable<Row>, recording).catch((error: unknown) => {
    throw error instanceof CsvError ? cutOff() : error;
  });
}

import type {LineReader, LogContext, LogEntry} from './entry.js';
import {OpenEntries} from './open-entries.js';

const REMARK =
  /(?:(\S+?):\d+:\d+: )?remark: +(?:(\S+?):\d+:\d+: +)?([\w [\]/]+): (\S+) \[-Rpass-analysis=kernel-resource-usage\]/;
const FIELDS: Record<string, keyof LogEntry> = {
  VGPRs: 'registers',
  SGPRs: 'scalarRegisters',
  TotalSGPRs: 'scalarRegisters',
  'ScratchSize [bytes/lane]': 'stackBytes',
  'Occupancy [waves/SIMD]': 'wavesPerSimd',
  'VGPRs Spill': 'spilledRegisters',
};

/** Clang's `-Rpass-analysis=kernel-resource-usage`. Its remarks name no architecture, and it compiles for them in their order. */
export function amdgpu(context: LogContext): LineReader {
  const entries = new OpenEntries(context);
  let counts = new Map<string, number>();
  let archs: string[] = [];
  return (line) => {
    const [, before, after, field = '', value = ''] =
      (line.includes('kernel-resource-usage]') && REMARK.exec(line)) || [];
    if (!field) return false;
    if (archs !== context.archs) [archs, counts] = [context.archs, new Map<string, number>()];
    if (field === 'Function Name') {
      // Older versions report device functions too, and those end with no line of shared memory.
      if (entries.current?.spilledRegisters !== undefined) entries.discard();
      const key = `${before ?? after} ${value}`;
      // A function's first report is for the first architecture, its second for the next, and so on.
      const turn = counts.set(key, (counts.get(key) ?? -1) + 1).get(key)!;
      entries.begin(value, archs[turn % archs.length] ?? 'amdgpu', [before ?? after ?? '']);
    } else if (field.startsWith('LDS Size')) entries.end({sharedBytes: Number(value)});
    else if (FIELDS[field] && entries.current) Object.assign(entries.current, {[FIELDS[field]]: Number(value)});
    return true;
  };
}

import {spawn, spawnSync} from 'node:child_process';
import {once} from 'node:events';
import {existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';

export const CLI = path.resolve(import.meta.dirname, '../../lib/cli/main.js');
export const scratch = mkdtempSync(path.join(tmpdir(), 'warpdoc-bench-'));
process.on('exit', () => rmSync(scratch, {recursive: true, force: true}));
process.env.XDG_CACHE_HOME = path.join(scratch, 'cache');

export function megabytesIn(folder) {
  const files = readdirSync(folder, {recursive: true, withFileTypes: true}).filter((entry) => entry.isFile());
  return files.reduce((sum, {parentPath, name}) => sum + statSync(path.join(parentPath, name)).size, 0) / 1e6;
}

export function report(label, {wall, cpu, peak, size}) {
  const cell = (value, digits, unit) => (value === undefined ? '' : `${value.toFixed(digits)} ${unit}`).padStart(14);
  console.log(
    label.padEnd(32) +
      cell(wall, 2, 's wall') +
      cell(cpu, 2, 's CPU') +
      cell(peak, 0, 'MB peak') +
      cell(size, 0, 'MB out'),
  );
}

/** Runs a Node program, and prints and returns what it used. A stage's peak is the process's up to its end. */
export function measureNode(label, args, {cwd, out} = {}) {
  const USAGE_FILE = path.join(scratch, 'usage.json');
  const start = performance.now();
  const {status, stderr} = spawnSync(
    process.execPath,
    ['--import', new URL('usage.mjs', import.meta.url).href, ...args],
    {cwd, env: {...process.env, USAGE_FILE}, stdio: ['ignore', 'ignore', 'pipe'], maxBuffer: Infinity},
  );
  if (status !== 0) throw new Error(`${label} failed:\n${stderr}`);
  const samples = JSON.parse(readFileSync(USAGE_FILE, 'utf8'));
  const total = {...samples.at(-1), wall: (performance.now() - start) / 1e3, size: out && megabytesIn(out)};
  report(label, total);
  for (const [i, {stage, wall, cpu, peak}] of samples.length > 1 ? samples.entries() : [])
    report(`  ${stage}`, {wall: wall - (samples[i - 1]?.wall ?? 0), cpu: cpu - (samples[i - 1]?.cpu ?? 0), peak});
  return total;
}

/** The same for Doxygen's XML or HTML run. Its CPU time and memory are read from /proc, where there is one. */
export async function measureDoxygen(folder, format) {
  if (spawnSync('doxygen', ['--version']).error)
    return void console.log('Doxygen is not on PATH, so there is no comparison.');
  const out = path.join(scratch, `doxygen-${format}`);
  const settings = format === 'XML' ? 'GENERATE_HTML = NO\nGENERATE_XML = YES\nXML_PROGRAMLISTING = NO' : '';
  writeFileSync(
    `${out}.cfg`,
    `${readFileSync(new URL('Doxyfile', import.meta.url))}\nINPUT = "${folder}"\nOUTPUT_DIRECTORY = "${out}"\n${settings}\n`,
  );
  const start = performance.now();
  const child = spawn('doxygen', [`${out}.cfg`], {stdio: 'ignore'});
  const used = {};
  const timer = setInterval(() => {
    if (!existsSync(`/proc/${child.pid}`)) return;
    const [user, system] = readFileSync(`/proc/${child.pid}/stat`, 'utf8').split(' ').slice(13, 15).map(Number);
    used.cpu = (user + system) / 100;
    used.peak =
      Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1]) / 1e3 || used.peak;
  }, 100);
  await once(child, 'exit');
  clearInterval(timer);
  const total = {...used, wall: (performance.now() - start) / 1e3, size: megabytesIn(out)};
  report(`Doxygen, ${format}`, total);
  rmSync(out, {recursive: true});
  return total;
}

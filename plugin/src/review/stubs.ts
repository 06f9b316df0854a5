import type {Analysis} from '../analyze/index.js';
import {LINTER_DIRECTIVE} from '../comments/plain.js';
import type {Entity} from '../link/program.js';
import type {Access, Direction} from '../model/types.js';
import type {Insertion} from '../sources/insert.js';
import {Lines} from '../sources/lines.js';
import {isSilenced} from './check.js';
import {undocumentedKernel} from './checks/undocumented-kernel.js';
import type {Reviewed} from './checks/rule.js';

const DIRECTIONS: Partial<Record<Access, Direction>> = {read: 'in', write: 'out', 'read-write': 'in,out'};

interface Field {
  name: string;
  direction?: Direction;
}

/** The parameters that have no comment. One whose use is not known gets no direction. */
function fieldsOf(kernel: Entity, analysis: Analysis): Field[] {
  return kernel.params!.flatMap(({name, isIndex}, i) => {
    if (!name || isIndex || kernel.doc?.params?.some((param) => param.name === name)) return [];
    const access = analysis.accessOf(kernel, i);
    return {name, direction: analysis.isByValue(kernel, i) ? 'in' : access && DIRECTIONS[access]};
  });
}

function toDoxygen({templateParams = []}: Entity, fields: Field[]): string[] {
  const list = [
    ...templateParams.filter(({name}) => name).map(({name}) => ` * @tparam ${name}`),
    ...fields.map(({name, direction}) => ` * @param${direction ? `[${direction}]` : ''} ${name}`),
  ];
  return ['/**', ' * @brief', ...(list.length > 0 ? [' *', ...list] : []), ' */'];
}

function toDocstring(fields: Field[], indent: string): string[] {
  const step = indent.endsWith('\t') ? '\t' : '    ';
  const list = fields.map(({name, direction}) => `${step}${name}${direction ? ` (${direction})` : ''}:`);
  return list.length > 0 ? ['"""TODO', '', 'Args:', ...list, '"""'] : ['"""TODO"""'];
}

/** Whether a line above a C++ kernel acts on the line after it, and so must stay next to the kernel. */
function isDirective(line: string): boolean {
  const comment = /^\s*(?:\/\/+(.*)|\/\*+(.*)\*\/\s*$)/.exec(line);
  return comment
    ? LINTER_DIRECTIVE.test(comment[1] ?? comment[2]!)
    : /^\s*#\s*pragma\s+warning\s*\(\s*suppress\b/.test(line);
}

/** A docstring goes above the comments that open a body, but below a type comment: `# type: (int) -> None`. */
function opensBody(line: string): boolean {
  return /^\s*(#(?!\s*type:\s*\()|$)/.test(line);
}

/** Undefined if there is no line above the kernel, or above its body, that a comment could have to itself. */
function toInsertion(kernel: Entity, analysis: Analysis): Insertion | undefined {
  const {docAt, unit, dialect} = kernel;
  if (docAt === undefined) return undefined;
  const lines = new Lines(unit.text);
  let line = lines.lineAt(docAt);
  const indent = unit.text.slice(lines.startOf(line), docAt);
  const above = (): string => (line > 1 ? unit.text.slice(lines.startOf(line - 1), lines.startOf(line)) : '');
  if (indent.trim()) return undefined;
  const isPython = dialect.language === 'python';
  while (line > 1 && (isPython ? opensBody : isDirective)(above())) line--;
  if (above().endsWith('\\\n')) return undefined;
  const fields = fieldsOf(kernel, analysis);
  return {
    line,
    lines: (isPython ? toDocstring(fields, indent) : toDoxygen(kernel, fields)).map((text) => text && indent + text),
  };
}

/** A skeleton for each kernel that has no description and no skeleton yet. */
export function planStubs(project: Reviewed): {kernel: Entity; insertion?: Insertion}[] {
  return undocumentedKernel
    .find(project)
    .filter((finding) => !isSilenced(undocumentedKernel.name, finding, finding.entity!.unit))
    .map(({entity}) => ({kernel: entity!, insertion: toInsertion(entity!, project.analysis)}));
}

import {dedent} from '../comments/indentation.js';
import type {Entity, Launch, Unit} from '../link/program.js';
import {uniqueBy} from '../model/collections.js';
import {walkProse} from '../model/doc.js';
import {fileNameOf} from '../model/ids.js';
import {Lines} from '../sources/lines.js';
import type {PageContext} from './context.js';
import {generateExample} from './generated/index.js';
import type {Example} from './props.js';

const MAX_SITES = 2;
/** A launch is shown from the first definition of its sizes, if that is this close. */
const MAX_LEAD_LINES = 8;
const MAX_LINES = 24;

const lineIndexes = new WeakMap<Unit, Lines>();

export function textOfLines(unit: Unit, first: number, last: number): string {
  const lines = lineIndexes.get(unit) ?? lineIndexes.set(unit, new Lines(unit.text)).get(unit)!;
  return dedent(unit.text.slice(lines.startOf(first), lines.startOf(last + 1)));
}

function toLaunchExample({kernel, from, call, settings}: Launch, context: PageContext): Example {
  const definitions = Object.values(settings).flatMap((value) =>
    value ? context.content.analysis.evaluator.definitionsBehind(value) : [],
  );
  const firstLine = Math.min(
    call.line,
    ...definitions
      .filter(({within, line}) => within === from && line >= call.line - MAX_LEAD_LINES)
      .map(({line}) => line),
  );
  const code = textOfLines(from.unit, firstLine, Math.min(call.endLine ?? call.line, firstLine + MAX_LINES));
  return {
    kind: 'launch',
    subject: context.linkTo(kernel, kernel.unit),
    site: context.linkToLine(from.unit, call.line),
    code,
    language: from.dialect.language,
    firstLine,
  };
}

function mentionsInCode(unit: Unit, name: string): boolean {
  let found = false;
  walkProse(
    [...(unit.notes?.examples ?? []), ...(unit.doc?.examples ?? [])],
    (node) => (found ||= node.type === 'code' && node.value.includes(name)),
  );
  return found;
}

/** The authors' examples and real launches. A kernel with neither gets a generated call. */
export function toExamples(unit: Unit, entities: Entity[], context: PageContext): Example[] {
  const own = context.prose(unit.doc?.examples);
  const examples = entities.flatMap((entity): Example[] => {
    const subject = context.linkTo(entity, unit);
    const prose = context.prose((entity.definitions?.[0] ?? entity).doc?.examples);
    const launches = uniqueBy(context.launchesOf.get(entity) ?? [], ({from}) => from).slice(0, MAX_SITES);
    const isBare = entity.role === 'kernel' && !prose && launches.length === 0 && !mentionsInCode(unit, entity.name);
    const code = isBare ? generateExample(entity, context.content.analysis) : undefined;
    return [
      ...(prose ? [{kind: 'author' as const, subject, prose}] : []),
      ...launches.map((launch) => toLaunchExample(launch, context)),
      ...(code ? [{kind: 'generated' as const, subject, code, language: unit.dialect.language}] : []),
    ];
  });
  return own ? [{kind: 'author', subject: {text: fileNameOf(unit.path)}, prose: own}, ...examples] : examples;
}

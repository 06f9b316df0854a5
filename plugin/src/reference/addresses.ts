import {definitionsBehind} from '../analyze/launch-values.js';
import {eventsOf} from '../flow/summary.js';
import {languageOf} from '../languages/index.js';
import type {Audience} from '../link/audience.js';
import {isOnGpu, type Program} from '../link/program.js';
import {isMarkedForGpu, withIncluded, type Entity, type Unit} from '../meaning/entity.js';
import {compareText, groupBy, reachable} from '../model/collections.js';
import {folderOf, isTestPath, toAnchors, toPagePaths, typeInAnchor} from '../model/ids.js';
import {basePathOf, type Options} from '../model/options.js';
import {isScript} from '../model/reference.js';

export interface Address {
  id: string;
  anchor: string;
  /** Set if it has an entry on a page. */
  url?: string;
}

/** A file that is written for a portability layer is plain C++, and has GPU code all the same. */
function hasGpuCode({dialect, entities}: Unit, program: Program): boolean {
  return !dialect.isHost || entities.some((entity) => isOnGpu(entity, program) && isMarkedForGpu(entity));
}

/** The functions on the ways from Python, or from a program's `main`, to a launch. A test is no way in. */
function waysIn(program: Program, {programScripts}: Audience): Entity[] {
  const {edges, launches, ops} = program;
  const sure = edges.filter(
    ({isAmbiguous, from}) =>
      !isAmbiguous && (!isScript(from) || programScripts.has(from)) && !isTestPath(from.unit.path),
  );
  const [incoming, outgoing] = [groupBy(sure, ({to}) => to), groupBy(sure, ({from}) => from)];
  const leading = reachable(
    [...launches.map(({from}) => from), ...unseenLaunchersIn(program)],
    (fn) => incoming.get(fn)?.map(({from}) => from) ?? [],
  );
  const starts = [...leading].filter((fn) => fn.dialect.language.isImported || ops.has(fn) || fn.name === 'main');
  return [...reachable(starts, (fn) => outgoing.get(fn)?.flatMap(({to}) => (leading.has(to) ? to : [])) ?? [])];
}

/** The functions that run something that is not followed, such as an op of TensorFlow's. Their entries say so. */
function unseenLaunchersIn({host}: Program): Entity[] {
  return host.summaries.flatMap((summary) =>
    eventsOf(summary, 'gap').flatMap(({gap, isRun}) => (isRun ? gap.within : [])),
  );
}

/** A reader needs to see what `pickBlock` does, after `dim3 block = pickBlock(n);` */
function sizersIn({launches, reachesOf}: Program): Entity[] {
  return launches.flatMap(({from, settings: {grid, block}}) => {
    const texts = [grid, block].flatMap((size) => [size?.text, ...definitionsBehind(size).map(({text}) => text)]);
    const called = new Set(texts.flatMap((text) => text?.match(/\w+(?=\()/g) ?? []));
    const reaches = called.size > 0 ? reachesOf(from).filter(({isAmbiguous}) => !isAmbiguous) : [];
    return reaches.flatMap(({callees}) => callees.filter(({name, owner}) => !owner && called.has(name)));
  });
}

function unitsWithPages(program: Program, audience: Audience): Set<Unit> {
  const {units, edges, launches} = program;
  const gpu = new Set(units.filter((unit) => hasGpuCode(unit, program)));
  const callers = edges
    .filter(({to}) => gpu.has(to.unit) || isOnGpu(to, program))
    .flatMap(({from}) => [from.unit, ...(from.owner ? [from.owner.unit] : [])]);
  const included = withIncluded(gpu);
  return new Set([
    ...included,
    ...callers,
    ...[
      ...launches.map(({from}) => from),
      ...waysIn(program, audience),
      ...unseenLaunchersIn(program),
      ...sizersIn(program),
    ].map(({unit}) => unit),
  ]);
}

/** What tells namesakes' anchors apart: the types of an overload's parameters, or the arguments of a specialization. */
function variantOf({kind, params, specializes, owner, condition, definitions}: Entity): string {
  const types = params?.map((param) => param.type && typeInAnchor(param.type.text)).join();
  return [
    definitions && 'declaration',
    owner?.specializes?.map(({text}) => text),
    specializes?.map(({text}) => text),
    kind === 'function' ? types : condition && kind,
  ]
    .filter(Boolean)
    .join(' ');
}

function anchorNameOf(entity: Entity, {roleOf, ops}: Program): string {
  const {enclosing, qualified, isEmbedded, kind, name, owner, dialect} = entity;
  const role = roleOf(entity);
  // A field of `struct {...} place;` goes by the class around that, as its released anchor does.
  if (kind === 'field' && owner) return owner.qualified + dialect.language.separator + name;
  if (ops.get(entity)?.isRegistration) return `${qualified} op`;
  if (isEmbedded && role === 'kernel') return `${qualified} kernel`;
  return enclosing ? `${qualified} ${role === 'kernel' ? 'kernel' : 'lambda'}` : qualified;
}

/** Lambdas, ops and code in strings take no anchor from other symbols. SYCL's kernels do, since their anchors were released that way. */
function yieldsAnchor(entity: Entity, {roleOf, ops}: Program): boolean {
  const {enclosing, dialect, isEmbedded} = entity;
  if (ops.get(entity)?.isRegistration ?? isEmbedded) return true;
  return enclosing !== undefined && !(roleOf(entity) === 'kernel' && dialect.infersDeviceCode);
}

/** Whether the entity has an entry on its file's page. */
function isShown(entity: Entity, program: Program): boolean {
  if (entity.isHidden || isScript(entity) || entity.definitions?.some(({unit}) => unit === entity.unit)) return false;
  if (entity.kind === 'variable' && !languageOf(entity.dialect).showsVariable(entity)) return false;
  return entity.owner?.kind === 'function' ? isOnGpu(entity, program) : !entity.owner || isShown(entity.owner, program);
}

/** Each symbol's id, and the URL of each file, folder and symbol that has a page or an entry. */
export class Addresses {
  readonly base: string;
  private readonly pagePaths: Map<string, string>;
  private readonly paged: Set<Unit>;
  private readonly symbols = new Map<Entity, Address>();

  constructor(program: Program, audience: Audience, options: Options) {
    this.base = basePathOf(options);
    this.paged = options.pages === 'all' ? new Set(program.units) : unitsWithPages(program, audience);
    this.pagePaths = toPagePaths([...this.paged].map(({path}) => path));
    for (const unit of program.units) this.addSymbolsOf(unit, program);
  }

  private addSymbolsOf(unit: Unit, program: Program): void {
    // A prototype above its definition must not cost the definition its plain anchor.
    const named = unit.entities.filter(
      (entity) => !isScript(entity) && !entity.definitions?.some((other) => other.unit === unit),
    );
    const [early, late] = [
      named.filter((entity) => !yieldsAnchor(entity, program)),
      named.filter((entity) => yieldsAnchor(entity, program)),
    ];
    const anchors = toAnchors(
      early.map((entity) => anchorNameOf(entity, program)),
      (i) => (early[i]!.enclosing ? '' : variantOf(early[i]!)),
      late.map((entity) => anchorNameOf(entity, program)),
    );
    const page = this.ofFile(unit);
    [...early, ...late].forEach((entity, i) => {
      const anchor = anchors[i]!;
      this.symbols.set(entity, {
        anchor,
        id: `${unit.path}#${anchor}`,
        url: page && isShown(entity, program) ? `${page}#${anchor}` : undefined,
      });
    });
  }

  of(entity: Entity): Address {
    return this.symbols.get(entity) ?? {id: '', anchor: ''};
  }

  ofFile(unit: Unit): string | undefined {
    return this.paged.has(unit) ? `${this.base}/${this.pagePaths.get(unit.path)}` : undefined;
  }

  /** The root, and each folder above a file with a page. */
  get folders(): {path: string; url: string}[] {
    const paths = reachable([...this.paged].map(({path}) => folderOf(path)).concat(''), (path) => [folderOf(path)]);
    return [...paths]
      .sort(compareText)
      .map((path) => ({path, url: `${this.base}/${path ? this.pagePaths.get(path) : 'files'}`}));
  }
}

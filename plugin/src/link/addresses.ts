import {memoize, reachable} from '../model/collections.js';
import {toAnchors, toPagePaths} from '../model/ids.js';
import type {Options} from '../model/options.js';
import {isHostDialect} from '../dialects/index.js';
import {isGpuFunction, isScript, type Entity, type Program, type Unit} from './program.js';

/** `/kernels`, or nothing when the reference is the whole site. */
export function basePathOf({routeBasePath}: Pick<Options, 'routeBasePath'>): string {
  return `/${routeBasePath}/`.replace(/\/+/g, '/').slice(0, -1);
}

export function hasGpuCode(unit: Unit): boolean {
  return !isHostDialect(unit.dialect);
}

function unitsWithPages({units, edges, launches}: Program): Set<Unit> {
  const gpu = units.filter(hasGpuCode);
  const callers = edges.filter(({to}) => hasGpuCode(to.unit) || isGpuFunction(to)).map(({from}) => from.unit);
  const included = reachable(gpu, ({includes}) => includes.flatMap(({unit}) => unit ?? []));
  return new Set([...included, ...callers, ...launches.map(({from}) => from.unit)]);
}

const spellOut = memoize((type: string): string =>
  type.replace(/\b(const|__restrict__)\b/g, '').replaceAll('*', ' ptr'),
);

function variantOf({kind, params, specializes, owner, condition, definitions}: Entity): string {
  const types = params?.map((param) => param.type && spellOut(param.type)).join();
  return [
    definitions && 'declaration',
    owner?.specializes,
    specializes,
    kind === 'function' ? types : condition && kind,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Whether the entity has an entry on its file's page. */
function isShown(entity: Entity): boolean {
  if (entity.isHidden || isScript(entity) || entity.definitions?.some(({unit}) => unit === entity.unit)) return false;
  // A Python module's top level has its working variables too.
  if (entity.kind === 'variable' && entity.dialect.language === 'python')
    return /^_?[A-Z][A-Z_\d]*$/.test(entity.name) || (!!entity.isConstant && entity.init?.expr.op === 'literal');
  return entity.owner?.kind === 'function' ? isGpuFunction(entity) : !entity.owner || isShown(entity.owner);
}

/** Gives each symbol its id, and each file and symbol with a page its URL. Returns the page path of each file and folder. */
export function assignAddresses(program: Program, options: Options): Map<string, string> {
  const paged = options.pages === 'all' ? new Set(program.units) : unitsWithPages(program);
  const pages = toPagePaths([...paged].map(({path}) => path));
  for (const unit of program.units) {
    unit.url = paged.has(unit) ? `${basePathOf(options)}/${pages.get(unit.path)}` : undefined;
    // A prototype above its definition must not cost the definition its plain anchor.
    const named = unit.entities.filter(
      (entity) => !isScript(entity) && !entity.definitions?.some((other) => other.unit === unit),
    );
    const anchors = toAnchors(
      named.map(({isInline, qualified}) => (isInline ? `${qualified} kernel` : qualified)),
      (i) => (named[i]!.isInline ? '' : variantOf(named[i]!)),
    );
    named.forEach((entity, i) => {
      entity.anchor = anchors[i]!;
      entity.id = `${unit.path}#${entity.anchor}`;
      entity.url = unit.url && isShown(entity) ? `${unit.url}#${entity.anchor}` : undefined;
    });
  }
  return pages;
}

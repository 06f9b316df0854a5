/** The index of namespaces and classes. Its rows lead to the entries on the files' pages. */
import {compareText, groupBy, highest, uniqueBy} from '../model/collections.js';
import {plural} from '../model/diagnostics.js';
import {summaryOf} from '../model/doc.js';
import {toPagePaths} from '../model/ids.js';
import {classesWithNoPage, type RefSymbol} from '../model/reference.js';
import {argumentsOf} from './classes.js';
import {toLinkList, type PageContext} from './context.js';
import type {ScopePage} from './props.js';

const MAX_FUNCTIONS = 200;

const byName = (a: RefSymbol, b: RefSymbol): number => compareText(a.name.toLowerCase(), b.name.toLowerCase());

/** A class of another namespace than the page's goes by its full name. */
function toClassRows(symbols: RefSymbol[], scope: string, context: PageContext): ScopePage['classes'] {
  // Those of tests and examples come last, with those whose names are reserved.
  const lateness = (type: RefSymbol): number =>
    Number(!!context.index.fileOf(type).isAuxiliary || type.name.startsWith('_'));
  const classes = symbols
    .filter(({kind}) => kind === 'class')
    .sort((a, b) => lateness(a) - lateness(b) || byName(a, b));
  return [...groupBy(classes, (one) => (one.scope === scope ? one.name : one.qualified))].flatMap(([name, family]) => {
    const general = family.filter(({specializes}) => !specializes);
    const special = family
      .filter(({specializes}) => specializes)
      .map((one) => ({text: argumentsOf(one), href: context.hrefOf(one)}));
    return (general.length > 0 ? general : [undefined]).map((one, i) => ({
      text: name,
      href: one && context.hrefOf(one),
      note: one && general.length > 1 ? context.linkTo(one).note : undefined,
      summary: summaryOf(one?.doc?.body),
      specializations: i === 0 && special.length > 0 ? toLinkList(special, 20) : undefined,
    }));
  });
}

/** The index first, and then a page for each namespace. None for a project with no class and no described namespace. */
export function toScopePages(context: PageContext): [url: string, page: ScopePage][] {
  const {index, base} = context;
  const tops = index.symbols.filter(
    ({url, kind, owner, enclosing}) =>
      url && owner === undefined && enclosing === undefined && (kind === 'class' || kind === 'function'),
  );
  const described = new Map(index.reference.namespaces.map(({name, body}) => [name, body]));
  if (!tops.some(({kind, scope}) => kind === 'class' || described.has(scope))) return [];
  const byScope = groupBy(tops, ({scope}) => scope);
  const names = [...byScope.keys()].filter(Boolean).sort(compareText);
  const paths = toPagePaths(names.map((name) => name.replaceAll('/', ' ')));
  const urlOf = (name: string): string => `${base}/class--index${name && `/${paths.get(name.replaceAll('/', ' '))}`}`;
  const countIn = (name: string, wanted: string): number =>
    uniqueBy(
      byScope.get(name)!.filter(({kind}) => kind === wanted),
      (one) => one.name,
    ).length;
  // The library's own namespace comes first, with those inside it, and those of its tests come last.
  const rootOf = (scope: string): string => scope.split('::')[0]!;
  const byRoot = groupBy(
    tops.filter((one) => !index.fileOf(one).isAuxiliary),
    ({scope}) => rootOf(scope),
  );
  const sizeOf = (name: string): number => byRoot.get(rootOf(name))?.length ?? 0;
  // A Python module or a bound class is no namespace, and the page of ops has its functions.
  const listed = names.filter((name) => byScope.get(name)!.some(({op}) => !op)).sort((a, b) => sizeOf(b) - sizeOf(a));
  // Where a library keeps its classes in a namespace, the index would show only those of its tests.
  const classesIn = (name: string): RefSymbol[] =>
    byScope.get(name)?.filter((one) => one.kind === 'class' && !index.fileOf(one).isAuxiliary) ?? [];
  const [mainClasses = []] = classesIn('').length > 0 ? [] : highest(listed.map(classesIn), ({length}) => length);
  const missing = classesWithNoPage(index.reference).length;
  const about = `The project's namespaces and classes.${missing > 0 ? ` There is no page for ${plural(missing, 'documented class', 'documented classes')} that GPU code does not use.` : ''}`;
  return ['', ...names].map((scope) => {
    const own = byScope.get(scope) ?? [];
    const functions = uniqueBy(scope ? own.filter(({kind}) => kind === 'function') : [], ({name}) => name).sort(byName);
    return [
      urlOf(scope),
      {
        title: scope || 'Classes',
        description: scope ? `What the namespace ${scope} holds.` : about,
        doc: context.prose(described.get(scope)),
        crumbs: [...context.crumbsTo(''), ...(scope ? [{text: 'Classes', href: context.href(urlOf(''))}] : [])],
        namespaces: listed
          .filter((name) => !scope || name.startsWith(`${scope}::`))
          .map((name) => ({
            text: name,
            href: context.href(urlOf(name)),
            classes: countIn(name, 'class'),
            functions: countIn(name, 'function'),
          })),
        classes: toClassRows(scope ? own : [...own, ...mainClasses], scope, context),
        functions: toLinkList(
          functions.map((fn) => ({text: fn.name, href: context.hrefOf(fn)})),
          MAX_FUNCTIONS,
        ),
      },
    ];
  });
}

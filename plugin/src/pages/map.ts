/** The front page's map: the ways into a project, and its main kernels. */
import {groupBy, highest, memoize, prefer, unique, uniqueBy} from '../model/collections.js';
import {plural} from '../model/diagnostics.js';
import {summaryOf} from '../model/doc.js';
import {shortNameOf} from '../model/ids.js';
import {featuresOf, isProgram, unnumberedTitleOf, type RefSymbol} from '../model/reference.js';
import {wordsOf} from '../model/words.js';
import {isCarrier, withBodies} from '../query/carriers.js';
import {areLeftOver, INNER, isUnmentioned, type EntryPoint} from '../query/entry-points.js';
import {withoutPass, type Landmarks} from '../query/landmarks.js';
import {shareOf, spellShare} from '../query/timings.js';
import {glance, leavesOf} from '../query/trace.js';
import {toLinkList, type PageContext} from './context.js';
import type {EntryPointRow, FrontPage, LinkList, LinkTo, MainKernel} from './props.js';

const MAIN_KERNELS = 10;
const NEXT_KERNELS = 10;
const MOST_ENTRY_POINTS = 60;
const NAMED = 3;
const MOST_CLASSES = 5;
const MOSTLY = 3 / 4;

const KINDS: Record<EntryPoint['kind'], string> = {imported: 'Python', op: 'op', program: 'program', function: 'host'};

/** These say nothing without their file. */
const GENERIC = /^_*(kernel|forward|run)_*$/;

/** Links of one name are told apart by their files. Overloads are one link. */
export function withFiles(
  symbols: RefSymbol[],
  textOf: (symbol: RefSymbol) => string,
  context: PageContext,
  named: number = NAMED,
): LinkList {
  const namesakes = groupBy(symbols, textOf);
  const links = uniqueBy(
    symbols,
    (symbol) => `${symbol.file} ${GENERIC.test(textOf(symbol)) ? symbol.qualified : textOf(symbol)}`,
  ).map((symbol): LinkTo => {
    const isAlike =
      GENERIC.test(textOf(symbol)) || namesakes.get(textOf(symbol))!.some(({file}) => file !== symbol.file);
    return {
      // One file may have a `kernel` in each of its namespaces.
      text:
        GENERIC.test(textOf(symbol)) && symbol.scope
          ? symbol.qualified.split('::').slice(-2).join('::')
          : textOf(symbol),
      href: context.hrefOf(symbol),
      note: isAlike ? context.linkTo(symbol).note : undefined,
    };
  });
  return toLinkList(links, named);
}

function nameOf(symbol: RefSymbol, {index, landmarks}: PageContext): string {
  const entry = landmarks.entryPoints.find((own) => own.symbol === symbol);
  return entry?.name ?? (isProgram(symbol) ? index.fileOf(symbol).path : symbol.name);
}

/** At most two deep: `tests/unit/` for `tests/unit/gemm/a.cu`. */
function topFolderOf(symbol: RefSymbol, {index}: PageContext): string {
  return /^([^/]+\/){1,2}/.exec(index.fileOf(symbol).path)?.[0] ?? '';
}

/** Which of a kernel's template parameters is the first whose code it calls. */
function positionOfWork({kernel, openCalls = []}: RefSymbol): number {
  return kernel?.templateParams.findIndex((name) => openCalls.some(({param}) => param === name)) ?? -1;
}

/** A frame that has one class for all its work goes with the one that an entry point gives it: `run<Matmul>`. */
function titleWithClass(kernel: RefSymbol, {plan}: RefSymbol, {index, questions}: PageContext): string {
  const isFrame = kernel.kernel?.templateParams.length === 1 && positionOfWork(kernel) === 0;
  const leaves = isFrame && plan !== undefined ? leavesOf(glance(questions.book, plan).runs) : [];
  const given = leaves.flatMap(({run}) =>
    run.kind === 'launch' && index.symbol(run.kernel) === kernel ? (run.arguments?.[0]?.replace(/<.*/, '') ?? []) : [],
  );
  const isClass = (name: string): boolean =>
    kernel.kernel!.instances.some(({args: [arg]}) => arg?.symbol !== undefined && arg.text.startsWith(name));
  const names = unique(given).filter(isClass).map(shortNameOf);
  return names.length > 0 && names.length <= NAMED
    ? `${kernel.name}<${names.join(' or ')}>`
    : unnumberedTitleOf(kernel);
}

function toEntryPointRow(
  {symbol, name, kind, kernels, unsure, libraries}: EntryPoint,
  context: PageContext,
): EntryPointRow {
  const hasNamesake = context.landmarks.entryPoints.some(
    (other) => other.name === name && other.symbol !== symbol && other.symbol.file === symbol.file,
  );
  // A program that does nearly all through virtual calls is not told by the little that it surely runs.
  const isMostlyUnsure = kind !== 'function' && unsure.size > kernels.length * MOSTLY;
  const sure = isMostlyUnsure ? [] : kernels.filter((kernel) => !unsure.has(kernel));
  const list = (own: RefSymbol[]): LinkList => {
    const notable = own.filter((kernel) => context.landmarks.isNotable(kernel, own[0]!));
    return withFiles(
      withBodies(symbol, own, context.questions),
      (kernel) => titleWithClass(kernel, symbol, context),
      context,
      Math.min(NAMED, notable.length),
    );
  };
  return {
    text: hasNamesake ? symbol.qualified : name,
    href: context.hrefOf(symbol),
    note: kind === 'program' ? undefined : context.index.fileOf(symbol).path,
    folder: topFolderOf(symbol, context),
    label: KINDS[kind],
    summary: summaryOf(symbol.doc?.body),
    kernels: list(sure.length > 0 ? sure : kernels),
    libraries: libraries.length > 0 ? new Intl.ListFormat('en-GB').format(libraries) : undefined,
    isUnsure: sure.length === 0 || undefined,
    hasGaps: (symbol.plan !== undefined && context.questions.book.hasGaps(symbol.plan)) || undefined,
    unsureCount: (sure.length > 0 && unsure.size) || undefined,
  };
}

/** `template <class Op> __global__ void run() { Op::step(); }` is best told by the classes that it is given. */
function describeFrame(frame: RefSymbol, {index}: PageContext): string {
  const {instances} = frame.kernel!;
  const position = positionOfWork(frame);
  const classes = index.symbolsAt(instances.flatMap(({args}) => args[position]?.symbol ?? []));
  const names = unique(classes.filter(({kind}) => kind === 'class').map(({name}) => name));
  const more = names.length > MOST_CLASSES ? ` and ${names.length - MOST_CLASSES} more` : '';
  return names.length > 0 ? `Calls the code of ${names.slice(0, MOST_CLASSES).join(', ')}${more}.` : '';
}

function toMainKernel(kernel: RefSymbol, context: PageContext): MainKernel {
  const {index, landmarks} = context;
  const {entryPoints, lines, needs} = landmarks.evidenceOf(kernel);
  const own = new Set(prefer(entryPoints, ({unsure}) => !unsure.has(kernel)));
  const peak = context.questions.timings.peakOf(kernel);
  const runners =
    own.size > 0
      ? landmarks.entryPoints.filter((entry) => own.has(entry)).map(({symbol}) => symbol)
      : index
          .launchesOf(kernel)
          .map(({from}) => from)
          .filter(({url, name}) => url && name);
  // One file may have a kernel of this name in each of its namespaces.
  const namesakes = landmarks.kernels.filter(
    (one) => one !== kernel && one.file === kernel.file && one.title === kernel.title,
  );
  const summary = summaryOf(kernel.doc?.body).replace(/^\w+ = .*/, '');
  const overloads = namesakes.filter(({scope}) => scope === kernel.scope).length + 1;
  return {
    text: kernel.title,
    href: context.hrefOf(kernel),
    note: [namesakes.length >= overloads && kernel.scope, index.fileOf(kernel).path].filter(Boolean).join(' · '),
    summary,
    facts: summary ? undefined : describeFrame(kernel, context) || undefined,
    uses: featuresOf(kernel).filter((feature) => feature === 'tensor-core'),
    evidence: [
      ...(peak ? [`${spellShare(shareOf(peak))} of GPU time in ${peak.profile.name}`] : []),
      ...(own.size > NAMED + 1 ? [plural(own.size, 'entry point')] : []),
      `${plural(lines, 'line')}${lines > kernel.lines[1] - kernel.lines[0] + 1 ? ' with its callees' : ''}`,
      ...(index.launchesOf(kernel).length === 0 && index.launches.length > 0 ? ['no launch found'] : []),
      ...(areLeftOver(entryPoints) ? ['no op or test runs it'] : []),
      ...(overloads > 1 ? [`${overloads} overloads`] : []),
      ...(needs ? [`only with ${needs}`] : []),
    ].join(' · '),
    isUnsure: (own.size > 0 && [...own].every(({unsure}) => unsure.has(kernel))) || undefined,
    runBy: withFiles([...new Set(runners)], (symbol) => nameOf(symbol, context), context),
  };
}

/** A map should not show one place twice. An entry point that adds no kernel to those above it goes last, and each names first what it adds. */
function withNewsFirst({landmarks, classes}: PageContext): EntryPoint[] {
  const shown = new Set<RefSymbol>();
  const facades = new Set<EntryPoint['kind']>();
  const [first] = landmarks.entryPoints;
  const hasFrontEnd = !!first && first.kind !== 'function' && first.kernels.length * 2 > landmarks.kernels.length;
  const rows = landmarks.entryPoints.map((entry) => {
    const news = entry.kernels.filter((kernel) => !shown.has(kernel) && !entry.unsure.has(kernel));
    for (const kernel of news) shown.add(kernel);
    const notable = news.filter(
      (kernel) => !entry.optional.has(kernel) && landmarks.isNotable(kernel, entry.kernels[0]!),
    );
    // The class that the examples use may do all its work through virtual calls, and so may a program or a Python class.
    const isFacade =
      (entry === first && entry.tries > 0 && !classes.derived.has(entry.symbol)) ||
      (entry.kind !== 'function' && entry.unsure.size > entry.kernels.length * MOSTLY && !facades.has(entry.kind));
    if (isFacade) facades.add(entry.kind);
    // `blur` is the way to `blur_kernel`, even if a function above it runs that too.
    const isNamesake = entry.kernels.some(({name}) => name.replace(/_?kernel$/i, '') === entry.symbol.name);
    const isNews =
      news.length > 0 || entry.kernels.length === 0 || isFacade || (isNamesake && entry.kind === 'imported');
    // Beside a program or a Python package that runs most kernels, a function that nothing calls, tests or names may well be left over.
    const isUnused = hasFrontEnd && isUnmentioned(entry);
    return {
      entry: {...entry, kernels: unique([...notable, ...entry.kernels])},
      lateness: isUnused || entry.isLeftOver ? 2 : Number(!isNews),
    };
  });
  return rows.sort((a, b) => a.lateness - b.lateness).map(({entry}) => entry);
}

/** A folder with so large a share of many entry points is shown among the first, however small its kernels are. */
const FAMILY = {share: 1 / 4, leastCount: 8, place: 3};

function withLargestFamily(entries: EntryPoint[], context: PageContext): EntryPoint[] {
  const [family = []] = highest(
    [...groupBy(entries, ({symbol}) => topFolderOf(symbol, context)).values()],
    ({length}) => length,
  );
  const isLarge = family.length >= Math.max(FAMILY.leastCount, entries.length * FAMILY.share);
  if (!isLarge || entries.indexOf(family[0]!) <= FAMILY.place || INNER.test(topFolderOf(family[0]!.symbol, context)))
    return entries;
  return entries.filter((entry) => entry !== family[0]).toSpliced(FAMILY.place, 0, family[0]!);
}

/** Past so many kernels whose names start with the same two words, each further one loses these points more. */
const ALIKE = {free: 3, points: 3};
const MOST_REORDERED = 200;

/** Ten sizes of one convolution would hide what else a library does. */
function withVariety(kernels: RefSymbol[], landmarks: Landmarks): RefSymbol[] {
  const familyOf = memoize(({title}: RefSymbol): string => `${wordsOf(title).slice(0, 2)}`);
  const left = new Set(kernels.slice(0, MOST_REORDERED));
  const shown: RefSymbol[] = [];
  const weightOf = (kernel: RefSymbol): number => {
    // A forward pass and its backward pass count as one.
    const count = unique(
      [kernel, ...shown]
        .filter((other) => familyOf(other) === familyOf(kernel))
        .map((other) => `${other.file} ${withoutPass(other)}`),
    ).length;
    return landmarks.evidenceOf(kernel).weight - ALIKE.points * Math.max(0, count - ALIKE.free);
  };
  while (left.size > 0 && shown.length < MAIN_KERNELS + NEXT_KERNELS) {
    const [first] = left;
    // What a profile has measured keeps its place.
    shown.push(landmarks.evidenceOf(first!).share > 0 ? first! : highest([...left], weightOf)[0]!);
    left.delete(shown.at(-1)!);
  }
  return shown;
}

/** A carrier's bodies have no rows in the index, though they may be a whole family of a project's work. */
function toCarried(carrier: RefSymbol, context: PageContext): FrontPage['carried'] {
  const {landmarks, questions} = context;
  const {entryPoints} = landmarks.evidenceOf(carrier);
  const bodies = unique(entryPoints.flatMap(({symbol}) => withBodies(symbol, [carrier], questions))).filter(
    (body) => body !== carrier,
  );
  const lengthOf = ({lines: [first, last]}: RefSymbol): number => last - first;
  const longest = bodies.sort((a, b) => lengthOf(b) - lengthOf(a));
  const link = {text: carrier.title, href: context.hrefOf(carrier)};
  return bodies.length > 0
    ? [{carrier: link, bodies: withFiles(longest, ({title}) => title, context, NEXT_KERNELS)}]
    : [];
}

export function toMap(
  context: PageContext,
): Pick<FrontPage, 'entryPoints' | 'unlistedEntryPoints' | 'mainKernels' | 'nextKernels' | 'carried' | 'auxiliary'> {
  const {landmarks} = context;
  const own = landmarks.kernels.filter((kernel) => !landmarks.evidenceOf(kernel).isAuxiliary);
  // Overloads of one kernel take one place.
  const main = withVariety(
    uniqueBy(own, ({file, scope, title}) => `${file} ${scope} ${title}`),
    landmarks,
  );
  const others = landmarks.kernels.slice(own.length);
  const folders = groupBy(others, (kernel) => topFolderOf(kernel, context) || context.index.fileOf(kernel).path);
  return {
    entryPoints: withLargestFamily(withNewsFirst(context), context)
      .slice(0, MOST_ENTRY_POINTS)
      .map((entry) => toEntryPointRow(entry, context)),
    unlistedEntryPoints: Math.max(0, landmarks.entryPoints.length - MOST_ENTRY_POINTS),
    mainKernels: main.slice(0, MAIN_KERNELS).map((kernel) => toMainKernel(kernel, context)),
    nextKernels: withFiles(main.slice(MAIN_KERNELS), ({title}) => title, context, NEXT_KERNELS),
    carried: own.filter((kernel) => isCarrier(kernel, context.index)).flatMap((carrier) => toCarried(carrier, context)),
    auxiliary: Array.from(folders, ([path, kernels]) => ({
      text: path,
      href: context.href(`${context.base || '/'}?q=${encodeURIComponent(`in:"/${path}"`)}`),
      count: kernels.length,
    })).sort((a, b) => b.count - a.count),
  };
}

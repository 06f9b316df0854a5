/** A fingerprint for each piece of a project's code, and what each piece rests on. The diff compares these. */
import {holdsUnreadCode} from '../libraries/unread.js';
import type {Program} from '../link/program.js';
import {entitiesOf, isGeneric, withIncluded, type Entity, type Unit} from '../meaning/entity.js';
import {memoize, orNone, unique} from '../model/collections.js';
import {shortNameOf, SOURCE_FILE} from '../model/ids.js';
import {isSymbol, type RefPiece} from '../model/reference.js';
import {Meanings, type Meant} from './meanings.js';
import {readOwnedCode, type OwnedCode} from './owners.js';
import {cutIntoPieces, hashOf, type FilePieces, type Piece} from './pieces.js';
import {isPrinter} from './printers.js';
import {onlySideOf} from './sides.js';
import {findSites, type Site} from './sites.js';
import {Uncalled} from './uncalled.js';
import {Uses} from './uses.js';

/** A unit stands for all that may change the meaning of any code in it, such as `#pragma pack` or code that was not read. */
type Node = Entity | Piece | Site | Unit;

const isSite = (node: Node): node is Site => 'runs' in node;
const isPiece = (node: Node): node is Piece => 'hash' in node && !isSite(node);
const isUnit = (node: Node): node is Unit => 'entities' in node;

/** `#pragma weak start` changes no code. */
const isForLinker = ({statement}: Piece): boolean =>
  statement!.tokens[0]!.text === '#pragma' && /^(weak|comment)$/.test(statement!.tokens[1]?.text ?? '');

interface Naming {
  keyOf(entity: Entity): number;
  hasPage(unit: Unit): boolean;
  isPublic(entity: Entity): boolean;
  exportsOf(entity: Entity): [file: number, name: string][] | undefined;
}

class Fingerprints {
  private readonly pieces = new Map<Unit, FilePieces>();
  /** A file's tokens take too much memory to keep, so its pieces are cut whenever they are at hand. */
  private readonly codeOf = (unit: Unit): OwnedCode => {
    const code = readOwnedCode(unit);
    if (!this.pieces.has(unit)) this.pieces.set(unit, cutIntoPieces(unit, code));
    return code;
  };
  private readonly piecesOf = (unit: Unit): FilePieces => {
    if (!this.pieces.has(unit)) this.codeOf(unit);
    return this.pieces.get(unit)!;
  };
  private readonly meanings: Meanings;
  private readonly uses: Uses;
  private readonly gpuNames: Set<string>;
  /** The registered ops, and the functions behind them. */
  private readonly bound: Set<Entity>;
  /** The functions at either end of a site. A site does not rest on them, since they have sites of their own. */
  private launchers = new Set<Entity>();
  private readonly restsOn = new Map<Node, {nodes: Node[]; members: string[]}>();

  constructor(private readonly program: Program) {
    this.meanings = new Meanings(program, this.piecesOf);
    this.uses = new Uses(program, this.meanings, this.piecesOf);
    const onGpu = program.entities.filter(
      (one) => one.space ?? (program.roleOf(one) === 'kernel' && !one.enclosing && !one.owner),
    );
    this.gpuNames = new Set(onGpu.map(({name}) => name));
    this.bound = new Set(
      [...program.ops].flatMap(([op, {isRegistration}]) => (isRegistration ? [op, ...this.boundTo(op)] : [])),
    );
  }

  private boundTo(op: Entity): Entity[] {
    return this.program.ops.get(op)!.implementations.map(({fn}) => fn);
  }

  /** In `.def("run", &Grid::run).def("size", &Grid::size);`, neither op feeds the other. */
  private isSibling(one: Entity, from: Entity): boolean {
    if (!this.bound.has(one) || from.dialect.language.isDynamic) return false;
    if (this.program.ops.has(from)) return !this.boundTo(from).includes(one);
    return (
      !from.name && !from.body?.calls.some(({callee}) => 'name' in callee && shortNameOf(callee.name) === one.name)
    );
  }

  /** A definition with its prototypes, which may hold its default arguments. */
  private partsOf(entity: Entity): Piece[] {
    return [entity, ...(entity.declarations ?? [])].flatMap((one) => this.piecesOf(one.unit).declared.get(one) ?? []);
  }

  private isInstantiation({unit, lines}: Piece): boolean {
    return !!unit.facts.instantiations?.some(({line}) => lines[0] <= line && line <= lines[1]);
  }

  private readonly pervasiveIn = memoize((unit: Unit): Piece[] =>
    this.piecesOf(unit).loose.filter(
      (piece) =>
        !piece.sets && piece.statement!.kind !== 'include' && !this.isInstantiation(piece) && !isForLinker(piece),
    ),
  );

  /** Any token of such a file may be a part of a kernel. */
  private readonly hidesKernels = memoize(({path, text}: Unit): boolean => holdsUnreadCode(path, text));

  private meantBy(node: Exclude<Node, Unit>): Meant {
    const {meanings, uses} = this;
    if (isPiece(node))
      return meanings.of(node.names, meanings.topOf(node.unit), new Set(node.statement!.binds ? node.sets : []));
    if (!isSite(node))
      return uses.of(
        node,
        this.partsOf(node).flatMap(({names}) => names),
      );
    const {from, names, unnamed} = node;
    const meant = meanings.of(names, from, uses.hiddenIn(from));
    const prototypes = from.declarations?.some(({params}) => params?.some((param) => param.default)) ?? false;
    const words = new Set(names.flatMap((name) => name.split(/::|\./)));
    // In `BY_DEVICE[x.device.type](x)`, the function for the CPU does not feed the one for the GPU.
    const reaches = this.program.reachesOf(from);
    const own = new Set(reaches.flatMap(({call, callees}) => (callees.includes(node.runs) ? call : [])));
    const called = reaches.flatMap(({call, callees}) =>
      own.has(call) ? [] : callees.filter(({name}) => words.has(name)),
    );
    const defaults = prototypes
      ? from.declarations!.flatMap((one) => this.piecesOf(one.unit).declared.get(one) ?? [])
      : [];
    const ofDefaults = meanings.of(
      defaults.flatMap((piece) => piece.names),
      from,
      uses.hiddenIn(from),
    );
    const overriders = called.flatMap((callee) => this.program.resolverOf(callee).overridersOf(callee));
    const writers = uses.writersOf(meant, names, from);
    const helpers = [...meant.entities, ...called, ...overriders, ...ofDefaults.entities, ...writers.entities];
    return {
      ...meant,
      statements: [...meant.statements, ...writers.statements],
      entities: [...helpers.filter((one) => !this.launchers.has(one) && !this.isSibling(one, from)), ...unnamed],
    };
  }

  /** Finds what these rest on, and so on down. */
  private follow(starts: Node[]): void {
    const reached = new Set(starts);
    const reachMembers = memoize((name: string) => this.meanings.members.get(name)!.forEach((one) => reached.add(one)));
    for (const node of reached) {
      const {entities, statements, members} = isUnit(node)
        ? {entities: [], statements: this.pervasiveIn(node), members: []}
        : this.meantBy(node);
      const home = isUnit(node) || isSite(node) || this.pervasiveIn(node.unit).length === 0 ? [] : [node.unit];
      const symbols = entities
        .flatMap((entity) => entity.definitions ?? entity)
        .filter((one) => isSymbol(one) && !isPrinter(one, this.program));
      const nodes = unique([...symbols, ...statements, ...home]).filter((other) => other !== node);
      this.restsOn.set(node, {nodes, members: unique(members)});
      for (const other of nodes) reached.add(other);
      for (const name of members) reachMembers(name);
    }
  }

  /** Whether a kernel may be given a class that the project's launches do not show. */
  private isOpen(kernel: Entity): boolean {
    const {instancesOf, gaps} = this.program;
    const isUnknown = instancesOf(kernel).length === 0 || gaps.instances.has(kernel) || gaps.arguments.has(kernel);
    return (
      isGeneric(kernel) && isUnknown && (!kernel.templateParams || kernel.templateParams.some(({isType}) => isType))
    );
  }

  freeze({keyOf, hasPage, isPublic, exportsOf}: Naming): RefPiece[] {
    const {program, restsOn} = this;
    const {units, functions, roleOf} = program;
    const sites = findSites(program, this.meanings, this.codeOf);
    this.launchers = new Set(sites.flatMap(({from, runs}) => [from, runs]));
    this.follow([...functions.filter((fn) => roleOf(fn) === 'kernel'), ...sites]);
    const touched = new Set(
      Array.from(restsOn.keys(), (node) => (isSite(node) ? node.from.unit : isUnit(node) ? node : node.unit)),
    );
    // A header with no page may hold a check, such as `CHECK_INPUT(x)`, that stands before a launch.
    const included = withIncluded(sites.map(({from}) => from.unit));
    const wanted = units.filter((unit) => hasPage(unit) || touched.has(unit) || included.has(unit));
    const nodes: Node[] = [
      ...entitiesOf(wanted).filter((entity) => isSymbol(entity) || (!entity.name && entity.span)),
      ...wanted.flatMap((unit) => [...this.piecesOf(unit).loose, ...(restsOn.has(unit) ? [unit] : [])]),
      ...sites,
    ];
    const positions = new Map(nodes.map((node, i) => [node, i]));
    const strayWords = this.wordsOfStrays();
    const describe = (node: Node): Omit<RefPiece, 'uses' | 'members'> => {
      if (isUnit(node)) return {file: node.path, lines: [1, 1], hash: ''};
      if (isPiece(node))
        return {file: node.unit.path, lines: node.lines, hash: node.hash, untraced: this.isUntraced(node)};
      if (isSite(node)) {
        const {from, runs, line} = node;
        // A prototype's default arguments feed a launch too.
        const defaults =
          from.declarations?.flatMap(({params = []}) =>
            params.flatMap((param) => (param.default ? {text: param.default} : [])),
          ) ?? [];
        const hash = defaults.length > 0 ? hashOf([{text: node.hash}, ...defaults]) : node.hash;
        return {
          file: from.unit.path,
          lines: [line, line],
          hash,
          from: from.name ? positions.get(from) : undefined,
          runs: positions.get(runs),
        };
      }
      const [own, ...prototypes] = this.partsOf(node).map(({hash}) => hash);
      return {
        symbol: node.name ? keyOf(node) : undefined,
        file: node.unit.path,
        lines: node.lines,
        hash:
          prototypes.length > 0 ? hashOf([own!, ...unique(prototypes).sort()].map((text) => ({text}))) : (own ?? ''),
        public: (!!node.name && isPublic(node)) || undefined,
        exports: exportsOf(node)?.map(([file, name]) => [...units[file]!.path.split('/').slice(0, -1), name].join('.')),
        open: (roleOf(node) === 'kernel' && this.isOpen(node)) || undefined,
        only: onlySideOf(node, program),
        macros: node.macros,
        doubt: node.doubt,
        untraced:
          !node.name ||
          this.hidesKernels(node.unit) ||
          (node.kind !== 'function' && !restsOn.has(node) && strayWords.has(node.name)) ||
          (roleOf(node) === 'host' && this.touchesGpu(this.partsOf(node))) ||
          undefined,
      };
    };
    const uncalled = new Uncalled(program);
    return nodes.map((node) => {
      const {nodes: used, members = []} = restsOn.get(node) ?? {};
      const uses = used?.flatMap((other) => positions.get(other) ?? []).sort((a, b) => a - b);
      const isKernel = !isUnit(node) && !isPiece(node) && !isSite(node) && roleOf(node) === 'kernel';
      const skips = isKernel
        ? uncalled.by(node).flatMap((fn) => (restsOn.has(fn) ? (positions.get(fn) ?? []) : []))
        : [];
      return {
        ...describe(node),
        uses,
        skips: orNone(skips.sort((a, b) => a - b)),
        members: members.length > 0 ? members : undefined,
      };
    });
  }

  /** What is named by the device functions on which no kernel rests. One may be called in a way that was not followed. */
  private wordsOfStrays(): Set<string> {
    const {functions, roleOf} = this.program;
    const strays = functions.filter((fn) => roleOf(fn) === 'device' && !this.restsOn.has(fn));
    const namesIn = (fn: Entity): string[] => [fn.owner?.name ?? '', ...this.partsOf(fn).flatMap(({names}) => names)];
    return new Set(strays.flatMap(namesIn).flatMap((name) => name.split(/::|\./)));
  }

  /** Host code may act on a kernel with no launch: `cudaFuncSetAttribute(scale, ...)`, `cudaMemcpyToSymbol(table, ...)`, `os.environ[...] = ...`. */
  private touchesGpu(pieces: Piece[]): boolean {
    return pieces.some(({names}) =>
      names.some((name) => /^(os\.environ|setenv)$/.test(name) || this.gpuNames.has(shortNameOf(name))),
    );
  }

  /** A header of the project and a Python statement act only through names, which are followed. */
  private isUntraced(piece: Piece): true | undefined {
    const {unit, lines, sets, statement} = piece;
    // `#include <vector>` in a plain C++ source is compiled with no kernel.
    const isIdleHeader =
      statement!.kind === 'include' &&
      !!unit.dialect.isHost &&
      SOURCE_FILE.test(unit.path) &&
      !unit.entities.some(({markedAs = 'host'}) => markedAs !== 'host') &&
      unit.includes.some(({line, name}) => line === lines[0] && /^[a-z_]+$/.test(name));
    const isOwnHeader =
      statement!.kind === 'include' && unit.includes.some((include) => include.line === lines[0] && include.unit);
    return (
      (!sets && !isOwnHeader && !isIdleHeader) ||
      this.hidesKernels(unit) ||
      (!statement!.binds && this.touchesGpu([piece])) ||
      undefined
    );
  }
}

export function findPieces(program: Program, naming: Naming): RefPiece[] {
  return new Fingerprints(program).freeze(naming);
}

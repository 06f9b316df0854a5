/** Which op a Python call means. */
import {libraryOf} from '../../libraries/libraries.js';
import type {Call} from '../../facts/body.js';
import type {Expr} from '../../facts/expressions.js';
import {groupBy, highest, memoize, prefer} from '../../model/collections.js';
import {fileNameOf, sharedFolders, shortNameOf} from '../../model/ids.js';
import type {Entity} from '../../languages/program.js';
import type {PythonResolver} from '../../languages/python/link/resolver.js';

/** What a variable or a module that holds a compiled extension tends to be called: `_C`, `_backend`, `get_norm_module()`. */
const EXTENSION_LIKE =
  /^_*C$|(^|_)(cuda|hip|gpu|ext(ension)?|backend|mod(ule)?|lib|ops?|kernels?|native|csrc|core|bindings?)(_|$)/i;
const BUILDS_EXTENSION = /(Extension|cpp_extension\.load(_inline)?)$/;
const LOADS_LIBRARY = /^(ctypes\.(CDLL|PyDLL|cdll)|cffi\.FFI\.dlopen|numpy\.ctypeslib\.load_library)\b/;

function literalOf(expr: Expr | undefined): string | undefined {
  return expr?.op === 'literal' && typeof expr.value === 'string' ? expr.value : undefined;
}

/** The modules that build scripts name, each with the file names of its sources: `CUDAExtension("photo._C", ["ext.cu"])`. */
function findExtensions(functions: Entity[]): Map<string, string[]> {
  const made = functions.flatMap(({body, targets}) =>
    body!.calls.filter((_, i) => BUILDS_EXTENSION.test(targets![i]!.external ?? '')),
  );
  return new Map(
    made.flatMap(({args, keywords = []}) => {
      const [name, sources] = ['name', 'sources'].map(
        (wanted, i) => args[i] ?? keywords.find(([keyword]) => keyword === wanted)?.[1].expr,
      );
      const files = (sources?.op === 'list' ? sources.items : [])
        .flatMap((item) => literalOf(item) ?? [])
        .map(fileNameOf);
      return literalOf(name) ? [[shortNameOf(literalOf(name)!), files] as const] : [];
    }),
  );
}

export class OpFinder {
  private readonly ops: Map<string, Entity[]>;
  /** The C functions that `ctypes` or `load_inline` can reach, by name. */
  private readonly exported: Map<string, Entity[]>;
  private readonly extensions: Map<string, string[]>;

  constructor(
    ops: Entity[],
    exported: Entity[],
    functions: Entity[],
    private readonly resolver: PythonResolver,
  ) {
    this.ops = groupBy(ops, ({op}) => op!.path.at(-1)!);
    this.exported = groupBy(exported, ({name}) => name);
    this.extensions = findExtensions(functions);
  }

  /** A callee's dotted name, with imports spelt out where they are known. */
  private pathOf(expr: Expr, from: Entity): string[] {
    const external = this.resolver.externalOf(expr, from);
    const dotted = external ?? (expr.op === 'name' ? expr.name : undefined);
    if (dotted) return dotted.split('.').filter(Boolean);
    if (expr.op === 'call') return this.pathOf(from.body!.calls[expr.index]!.callee, from);
    if (expr.op === 'local') return [from.body!.locals[expr.index]!.name];
    if (expr.op !== 'member') return [];
    const [held, rival] = this.resolver.attributeOf(expr, from).values;
    const heldPath = held && !rival ? this.resolver.externalOf(held.expr, held.within) : undefined;
    return heldPath?.split('.') ?? [...this.pathOf(expr.of, from), expr.name];
  }

  /** For a helper that does `getattr(torch.ops.photo, name)`: where it looks, and which of its parameters is the name. */
  private readonly lookupIn = memoize((helper: Entity): {holder: string[]; param: number} | undefined => {
    for (const fn of [helper, ...(helper.members ?? [])]) {
      for (const {callee, args} of fn.body?.calls ?? []) {
        const [holder, key] = callee.op === 'name' && callee.name === 'getattr' ? args : [];
        const name = key?.op === 'local' ? fn.body!.locals[key.index]!.name : key?.op === 'name' ? key.name : undefined;
        const param = helper.params?.findIndex((own) => own.name === name) ?? -1;
        if (param >= 0) return {holder: this.pathOf(holder!, fn), param};
      }
    }
    return undefined;
  });

  /** The ops, or the exported functions, that a call may reach. */
  reachedBy({callee, args}: Call, callees: Entity[], from: Entity): Entity[] {
    const lookup = callees.length === 1 ? this.lookupIn(callees[0]!) : undefined;
    const isGetattr = callee.op === 'name' && callee.name === 'getattr' && args.length > 1;
    const name = literalOf(args[isGetattr ? 1 : (lookup?.param ?? -1)]);
    if (name) return this.named([...(lookup?.holder ?? this.pathOf(args[0]!, from)), name], from);
    return callees.length > 0 ? [] : this.named(this.pathOf(callee, from), from);
  }

  private named(path: string[], from: Entity): Entity[] {
    const dotted = path.join('.');
    const nearest = (found: Entity[]): Entity[] => highest(found, ({unit}) => sharedFolders(unit.path, from.unit.path));
    // `torch.ops.photo.dim.default` names an overload, and `torch.classes.photo.Grid.fill` a method.
    const [, kind, namespace, rest] = /^torch\.(ops|classes)\.(\w+)\.(.+)$/.exec(dotted) ?? [];
    if (rest) {
      const wanted = kind === 'ops' ? rest.split('.').slice(0, 1) : rest.split('.');
      const ops =
        this.ops.get(wanted.at(-1)!)?.filter(({op}) => op!.kind === 'library' && `${op!.path}` === `${wanted}`) ?? [];
      const exact = ops.filter(({op}) => op!.home === namespace);
      return exact.length > 0 ? exact.slice(0, 1) : nearest(ops.filter(({op}) => !op!.home && namespace !== 'aten'));
    }
    const name = path.at(-1) ?? '';
    const exported = this.exported.get(name) ?? [];
    if (LOADS_LIBRARY.test(dotted)) return nearest(exported.filter(({isExternC}) => isExternC));
    const inline = exported.filter(({isEmbedded, unit}) => isEmbedded && unit === from.unit);
    if (inline.length > 0 && dotted.includes('load_inline')) return inline;
    return nearest(this.inModules(path, from));
  }

  private inModules(path: string[], from: Entity): Entity[] {
    const ops =
      this.ops.get(path.at(-1) ?? '')?.filter(({op}) => op!.kind === 'module' && `,${path}`.endsWith(`,${op!.path}`)) ??
      [];
    // After `from ._C import *`, a bare name may be the extension's.
    const stars = from.unit.includes
      .filter(({unit, bindings}) => !unit && bindings?.[0]?.local === '*')
      .map(({name}) => shortNameOf(name));
    const holderOf = ({op}: Entity): string[] =>
      path.length > op!.path.length ? path.slice(0, -op!.path.length) : stars;
    const isOwn = (op: Entity): boolean =>
      holderOf(op).some((part) => part === op.op!.home || (!op.op!.home && this.extensions.has(part)));
    const isLibrary = libraryOf(path.join('.'), 'python') && !BUILDS_EXTENSION.test(path.slice(0, -1).join('.'));
    if (ops.some(isOwn) && !isLibrary)
      return prefer(ops.filter(isOwn), (op) =>
        holderOf(op).some((part) => this.extensions.get(part)?.includes(fileNameOf(op.unit.path))),
      );
    return isLibrary ? [] : ops.filter((op) => holderOf(op).some((part) => EXTENSION_LIKE.test(part)));
  }
}

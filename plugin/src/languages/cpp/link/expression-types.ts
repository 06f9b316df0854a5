import type {Call, Local} from '../../../facts/body.js';
import type {Expr} from '../../../facts/expressions.js';
import {isBasedOn, isReference, localTypeName, namedType, nameOfType, outlineOf} from '../../../facts/types.js';
import {fieldsOf, isGeneric, type Entity} from '../../../meaning/entity.js';
import type {Scope, Target} from '../../../meaning/scope.js';
import {
  isArithmetic,
  isBuiltInType,
  openType,
  qualify,
  spread,
  unify,
  VECTOR,
  type Bindings,
  type Type,
} from '../../../meaning/type.js';
import {memoize} from '../../../model/collections.js';
import {canonicalName, typeNamedBy} from './built-ins.js';
import type {CppNames} from './names.js';
import type {ArgumentTypes, Overloads} from './overloads.js';
import {entryOf, itemOf, pointeeOf, resultOfFunction, resultOfMethod, tupleMemberOf} from './standard-types.js';
import type {CppTypes} from './types.js';

const RANKS = ['int', 'unsigned int', 'long', 'unsigned long', 'long long', 'unsigned long long', 'float', 'double'];
const MAX_DEPTH = 40;

/** Library functions whose result is evident. `$1` is part of the name, `same` and `second` are the types of arguments, and `explicit` is a template argument. */
const RESULTS: [RegExp, string][] = [
  [/^make_(\w+[1-4])$/, '$1'],
  [/^__\w+2(float2?|half2?|int|double)(_r[nzud])?$/, '$1'],
  [
    /^(__)?(a?(sin|cos|tan)h?|exp2?|log2?|r?sqrt|pow|fabs|fmin|fmax|floor|ceil|round|fma|erf|fdivide|saturate)f$/,
    'float',
  ],
  [/^(__u?mul24|__popc|__clz|__ffs|__dp4a)$/, 'int'],
  [/^(tex[123]D\w*|std::(min|max))$/, 'explicit'],
  [/^(__shfl\w*_sync)$/, 'second'],
  [/^(min|max|abs|fabs|sqrt)$/, 'same'],
];

const TYPED_POINTER = /^((const|mutable)_)?data(_ptr)?$/;

const plain = memoize((name: string): Type => ({name: canonicalName(namedType(name)), pointers: 0}));
const STRING: Type = {name: 'char', pointers: 1, isConst: true};

function arithmeticResult(left: Type, right: Type): Type {
  return plain(RANKS[Math.max(0, RANKS.indexOf(left.name), RANKS.indexOf(right.name))]!);
}

/** What expression types need to know of the place that they stand in. */
export interface Site extends Pick<Scope, 'fn' | 'bindings' | 'targetOf' | 'resolve'> {
  resolveCall(call: Call): Target;
  /** The type of an expression in another declaration: a constant macro's. */
  typeIn(entity: Entity, expr: Expr): Type | undefined;
}

/** Each lambda has a type of its own, which no other place can name. */
const LAMBDA: Type = {name: 'lambda', pointers: 0, classes: [], isVague: true};

/** `lib::Tile(p)` makes an object of that class. Of what `lib::shrink(p)` gives, the class is not known. */
const NAMES_A_TYPE = /::[A-Z]\w*$|_t$/;

/** A kernel's name and its address are both a pointer to a function. */
const KERNEL: Type = {name: 'function', pointers: 1, classes: []};

/** The types of one function's expressions, where they are evident. */
export class ExpressionTypes {
  private depth = 0;
  private readonly known = new Map<Expr, Type | undefined>();

  constructor(
    private readonly names: CppNames,
    private readonly types: CppTypes,
    private readonly overloads: Overloads,
    private readonly site: Site,
  ) {}

  typeOf(expr: Expr): Type | undefined {
    // A parameter's or a variable's type is at hand, and most expressions are those.
    const declared = expr.op === 'local' ? this.site.fn.body!.locals[expr.index]!.type : undefined;
    if (declared && !isBasedOn(declared, 'auto')) return this.site.resolve(declared);
    if (expr.op === 'literal' || expr.op === 'unknown') return this.compute(expr);
    if (this.known.has(expr) || this.depth > MAX_DEPTH) return this.known.get(expr);
    this.depth++;
    const type = this.compute(expr);
    this.depth--;
    this.known.set(expr, type);
    return type;
  }

  /** With packs spread. */
  private typesOf(args: Expr[]): (Type | undefined)[] {
    return args.map((arg) => this.typeOf(arg)).flatMap((type) => (type?.isPack && type.args) || [type]);
  }

  argumentsOf({callee, args}: Pick<Call, 'callee' | 'args'>): ArgumentTypes {
    const written = callee.op === 'name' || callee.op === 'member' ? callee.args : undefined;
    const object =
      callee.op === 'member'
        ? this.typeOf(callee.of)
        : callee.op === 'name' && callee.name.includes('::')
          ? this.types.qualifierOf(typeNamedBy(callee), this.site.fn, this.site.bindings)
          : undefined;
    return {
      types: this.typesOf(args),
      explicit: written ? spread(written.map((arg) => this.site.resolve(arg))) : this.functionIn(callee)?.args,
      receiver: object ?? this.self,
    };
  }

  /** The function that a template parameter or a constant holds: `Op` in `template <float (*Op)(float)>`. */
  functionIn(callee: Expr): Type | undefined {
    const {fn, bindings} = this.site;
    const held =
      callee.op === 'local' && fn.body!.locals[callee.index]!.isConstant
        ? this.types.constants.valueOf(callee, fn, bindings)
        : callee.op === 'name'
          ? bindings.get(callee.name)
          : undefined;
    return held?.functions && held;
  }

  /** The template arguments that a call gives to a function and to its class. */
  bindingsAt(call: Pick<Call, 'callee' | 'args' | 'isImplicit'>, fn: Entity): Bindings | undefined {
    const {callee, args} = call;
    const on = (of: Expr, rest: Expr[]): ArgumentTypes =>
      this.argumentsOf({callee: {op: 'member', of, name: fn.name}, args: rest});
    const isNamed = 'name' in callee && callee.name.endsWith(fn.name);
    if (callee.op === 'name' && fn.name === fn.owner?.name) {
      const receiver = this.site.resolve(typeNamedBy(callee));
      return this.overloads.bindingsOf(fn, {types: this.typesOf(args), receiver});
    }
    // `a + b` calls a method of `a`, and `op(x)` one of `op`.
    if (fn.owner && call.isImplicit && callee.op === 'name')
      return this.overloads.bindingsOf(fn, on(args[0]!, args.slice(1)));
    return this.overloads.bindingsOf(
      fn,
      fn.name === 'operator()' && !isNamed ? on(callee, args) : this.argumentsOf(call),
    );
  }

  private selfType: Type | undefined;

  get self(): Type | undefined {
    const {fn, bindings} = this.site;
    return (this.selfType ??= fn.owner && qualify(this.types.selfOf(fn.owner, bindings), 1, fn.isConstMethod));
  }

  private ofVariables(entities: Entity[], object: Type | undefined): Type | undefined {
    const [first] = entities;
    if (first?.markedAs === 'kernel') return KERNEL;
    if (!first || entities.some(({type}) => type?.text !== first.type?.text)) return undefined;
    if (first.kind === 'enumerator')
      return first.owner?.kind === 'enum' ? plain(`enum ${first.owner.qualified}`) : plain('int');
    if (first.kind === 'macro') return first.isConstant ? this.site.typeIn(first, first.init!.expr) : undefined;
    return first.kind === 'field' || first.kind === 'variable'
      ? this.types.resolve(first.type!, first, this.types.bindingsOf(object, first.owner))
      : undefined;
  }

  /** The object in `handle->run()`: what a pointer points to, or what a class's `operator->` gives. */
  behindArrow(type: Type): Type {
    const [arrow] = type.pointers === 0 && type.classes ? this.types.membersOf(type, 'operator->') : [];
    const held = arrow?.type && this.types.resolve(arrow.type, arrow, this.types.bindingsOf(type, arrow.owner));
    // Whatever a library calls its smart pointer, `->` on `cv::Ptr<Detector>` leads to the `Detector`.
    const [first] = type.pointers === 0 && !type.classes ? (type.args ?? []) : [];
    return held?.classes ? held : first?.classes ? first : type.pointers > 0 ? type : pointeeOf(type);
  }

  /** `template <class T> class Vector : public std::vector<T>` holds what its base does. */
  private asStandard(type: Type): Type {
    const [owner] = type.pointers === 0 ? (type.classes ?? []) : [];
    const base = owner?.bases?.find(({text}) => text.startsWith('std::'));
    return base ? this.types.resolve(base, owner!, this.types.bindingsOf(type, owner)) : type;
  }

  /** A class of the project's gives its items through `begin()`. */
  private itemIn(items: Type): Type | undefined {
    const resultOf = (object: Type | undefined, method: string): Type | undefined => {
      const [fn] = object ? this.types.membersOf(object, method) : [];
      return fn?.type && this.types.resolve(fn.type, fn, this.types.bindingsOf(object, fn.owner));
    };
    const standard = itemOf(this.asStandard(items));
    if (standard || !items.classes) return standard;
    const iterator = resultOf(items, 'begin');
    return iterator?.pointers ? itemOf(iterator) : resultOf(iterator, 'operator*');
  }

  private takenFrom({of, isItem, position}: NonNullable<Local['source']>): Type | undefined {
    const written = this.typeOf(of);
    const whole = written && isItem ? this.itemIn(written) : written;
    if (!whole || position === undefined) return whole;
    const fields = whole.classes?.[0] && fieldsOf(whole.classes[0]);
    return fields ? this.ofVariables(fields.slice(position, position + 1), whole) : tupleMemberOf(whole, position);
  }

  private compute(expr: Expr): Type | undefined {
    switch (expr.op) {
      case 'literal':
        return expr.type === 'string' ? STRING : qualify(plain(expr.type), 0, expr.value === 0);
      case 'sizeof':
        return plain('size_t');
      case 'cast':
        return this.site.resolve(expr.type);
      case 'local': {
        // Its type is `auto`, or is not written at all.
        const {type, init, source} = this.site.fn.body!.locals[expr.index]!;
        const found =
          this.site.bindings.get(localTypeName(expr.index)) ??
          (source ? this.takenFrom(source) : init && this.typeOf(init.expr));
        // A copy of a constant is not constant, and `const auto` makes it so.
        const staysConst = found?.isConst && (found.pointers > 0 || isReference(type));
        return found && qualify(found, found.pointers, (type && outlineOf(type).isConst) || staysConst);
      }
      case 'name': {
        if (expr.name === 'this') return this.self;
        if (/^(threadIdx|blockIdx|blockDim|gridDim)$/.test(expr.name)) return plain('uint3');
        const param = this.site.fn.templateParams?.find(({name}) => name === expr.name);
        if (param) return param.type && this.site.resolve(param.type);
        return this.ofVariables(this.names.lookup(expr.name, this.site.fn), this.self);
      }
      case 'member': {
        const written = this.typeOf(expr.of);
        const object = written && expr.arrow ? this.behindArrow(written) : written;
        const element =
          object &&
          (object.name === 'dim3'
            ? 'uint'
            : VECTOR.exec(object.name)?.[1]
                ?.replace('longlong', 'long long')
                .replace(/^ulong /, 'unsigned long '));
        if (element) return plain(element);
        if (object?.name === 'std::pair') return tupleMemberOf(object, ['first', 'second'].indexOf(expr.name));
        if (object?.dependsOn) return openType(`${object.name}::${expr.name}`, object.dependsOn);
        const type = object && this.ofVariables(this.types.membersOf(object, expr.name), object);
        return type && object?.isConst && !type.pointers ? qualify(type, 0, true) : type;
      }
      case 'index':
      case 'unary': {
        const operator = expr.op === 'index' ? '[]' : expr.operator;
        const type = this.typeOf(expr.of);
        if (operator === '!') return plain('bool');
        if (type === KERNEL) return type;
        if (!type || operator === '&') return type && qualify(type, type.pointers + 1, type.isConst);
        if (type.pointers > 0) return qualify(type, type.pointers - 1, type.isConst);
        const entry = operator === '[]' && entryOf(this.asStandard(type));
        if (entry) return entry;
        if (operator === '*' && pointeeOf(type) !== type) return pointeeOf(type);
        return isArithmetic(type)
          ? type
          : this.ofOperator(operator, expr.op === 'index' ? [expr.of, ...expr.by] : [expr.of]);
      }
      case 'binary': {
        if (/^([<>=!]=|[<>]|&&|\|\|)$/.test(expr.operator)) return plain('bool');
        const [left, right] = [this.typeOf(expr.left), this.typeOf(expr.right)];
        if (left?.pointers) return right?.pointers ? plain('long') : left;
        if (left && right && isArithmetic(left) && isArithmetic(right))
          return arithmeticResult(left, /<<|>>/.test(expr.operator) ? left : right);
        return (
          this.ofOperator(expr.operator, [expr.left, expr.right]) ??
          (left?.name.startsWith('__') && left.name === right?.name ? left : undefined)
        );
      }
      case 'choice': {
        const [a, b] = expr.options.map((option) => this.typeOf(option));
        return a && b && isArithmetic(a) && isArithmetic(b)
          ? arithmeticResult(a, b)
          : a?.name === 'nullptr'
            ? b
            : b?.name === 'nullptr' || (a && b && a.name === b.name && (expr.test || unify(a, b, new Map()) !== false))
              ? a
              : undefined;
      }
      case 'assign':
        return this.typeOf(expr.target);
      case 'sequence':
        return this.typeOf(expr.parts.at(-1)!);
      case 'lambda':
        return LAMBDA;
      case 'call':
        return this.ofCall(this.site.fn.body!.calls[expr.index]!, this.site.targetOf(expr.index));
      default:
        return undefined;
    }
  }

  private ofOperator(operator: string, args: Expr[]): Type | undefined {
    const call: Call = {callee: {op: 'name', name: `operator${operator}`}, args, line: 0, isImplicit: true};
    const target = this.site.resolveCall(call);
    return target.callees.length > 0 ? this.ofCall(call, target) : undefined;
  }

  private ofStandardCall({callee, args: [first]}: Call, name: string): Type | undefined {
    if (callee.op === 'member') {
      const written = this.typeOf(callee.of);
      const object = written && callee.arrow ? this.behindArrow(written) : written;
      return object && resultOfMethod(this.asStandard(qualify(object, 0, object.isConst)), callee.name);
    }
    const [told] = callee.op === 'name' && name.startsWith('std::') ? (callee.args ?? []) : [];
    return told && resultOfFunction(name, this.site.resolve(told), first && this.typeOf(first));
  }

  private ofCall(call: Call, {callees, external}: Target): Type | undefined {
    const [fn] = callees;
    const {callee} = call;
    if (callee.op === 'name' && (!fn || fn.name === fn.owner?.name)) {
      const made = this.site.resolve(typeNamedBy(callee));
      if (
        made.classes ||
        isBuiltInType(made.name) ||
        (callee.type ?? this.site.fn.templateParams?.some(({name, isType}) => isType && name === callee.name))
      )
        // The arguments of `Range(p)` are deduced, which is not followed.
        return made.classes?.[0]?.templateParams && !made.args && made.classes[0] !== this.site.fn.owner
          ? {...made, isVague: true}
          : made;
    }
    // `tensor.data_ptr<float>()`
    const [element] = !fn && callee.op === 'member' && TYPED_POINTER.test(callee.name) ? (callee.args ?? []) : [];
    if (element) return qualify(this.site.resolve(element), 1, 'name' in callee && callee.name.startsWith('const'));
    const standard = !fn && this.ofStandardCall(call, external ?? '');
    if (standard) return standard;
    if (!fn) {
      const [pattern, result] = RESULTS.find(([name]) => name.test(external ?? '')) ?? [];
      if (result === 'explicit')
        return 'args' in callee && callee.args?.[0] ? this.site.resolve(callee.args[0]) : undefined;
      const same = call.args[result === 'second' ? 1 : 0];
      if (result === 'same' || result === 'second') return same && this.typeOf(same);
      // A library's object goes by the function that made it: `cg::this_grid().sync()`.
      return pattern
        ? plain(external!.replace(pattern, result!))
        : external?.includes('::')
          ? {name: external, pointers: 0, isVague: (call.args.length > 0 && !NAMES_A_TYPE.test(external)) || undefined}
          : undefined;
    }
    if (!fn.type || callees.some(({type}) => type?.text !== fn.type!.text)) return undefined;
    const type = this.types.resolve(fn.type, fn, isGeneric(fn) ? this.bindingsAt(call, fn) : undefined);
    // The callee's `T` is not the caller's.
    return type.isOpen && type.name === nameOfType(outlineOf(fn.type).base) && fn.owner !== this.site.fn.owner
      ? {...type, name: `${fn.qualified}::${type.name}`, dependsOn: undefined}
      : type;
  }
}

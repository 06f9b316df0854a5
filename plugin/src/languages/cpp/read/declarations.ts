import type {Dialect} from '../../../meaning/dialect.js';
import {storageOf} from '../../../meaning/dialect.js';
import {bindingBlockOf} from '../../../libraries/recognisers/index.js';
import type {Snippet} from '../../../facts/expressions.js';
import type {Declaration} from '../../../facts/file.js';
import {hasPointer, namedType} from '../../../facts/types.js';
import type {Span} from '../preprocess/tokens.js';
import {looksLikeMacro} from '../preprocess/words.js';
import {readName, type Word} from '../syntax/names.js';
import {isAccessLabel, splitStatements} from '../syntax/statements.js';
import type {Stream} from '../syntax/stream.js';
import type {Syntax} from '../syntax/syntax.js';
import {readDemands} from './concepts.js';
import {DeclarationBuilder, join, type Extent, type Enclosure} from './declaration-builder.js';
import {readDeclarator, readSpecifiers, type Declarator, type Specifiers} from './declarators.js';
import {readBody, readSignature, readSize, readValue} from './functions.js';
import {readInstantiation} from './instantiations.js';
import {readUsing} from './statements.js';
import {layoutAttributesIn, readDeclaredType, readType} from './types.js';

interface Site extends Extent {
  node: Syntax;
}

const SKIPPED = new Set(['static_assert', '_Static_assert', ';', '}']);
const CLASSES = /^(class|struct|union)_specifier$/;

/** A deduction guide, `Strip(T*) -> Strip<T>;`, a module's line, or a list of macro calls that is there to be included: `METAL(Tin, 7.3)`. */
function declaresNothing(stream: Stream, span: Span): boolean {
  const arrow = stream.find(span, '->');
  for (let i = span.from; i < arrow && arrow < span.to; i = stream.after(i))
    if (stream.text(i + 1) === '(' && stream.text(i) === stream.text(arrow + 1)) return true;
  const isOpenEnded = [';', '{'].every((end) => stream.find(span, end) === span.to);
  if (isOpenEnded && stream.tokens[span.from]?.origin.written) return true;
  let i = span.from;
  while (i < span.to && /^[A-Z][A-Z_\d]*$/.test(stream.text(i))) {
    i = stream.text(i + 1) === '(' ? stream.after(i + 1) : i + 1;
    if (/^[,;]$/.test(stream.text(i))) i++;
  }
  return i >= span.to || /^(module|import)\b/.test(stream.spell({from: span.from, to: span.from + 3}));
}

/** `RAFT_KERNEL` says what it stands for. So does `GLOBAL`, but not in plain C, where it exports a function. */
function isKernelMacro(name: string, {isHost}: Dialect): boolean {
  return /(^|_)KERNEL(_VOID)?$|_GPU_GLOBAL$/.test(name) || (!isHost && /(^|_)GLOBAL$/.test(name));
}

/** Reads the declarations of a file, its namespaces and its classes. */
export class DeclarationReader extends DeclarationBuilder {
  read(span: Span, outer: Enclosure = {scope: '', typeNames: []}): void {
    const {stream} = this;
    const scope = {...outer};
    const pending = splitStatements(stream, span).reverse();
    for (let statement; (statement = pending.pop());) {
      const first = stream.text(statement.from);
      const template = first === 'extern' ? statement.from + 1 : statement.from;
      if (isAccessLabel(stream, statement.from))
        scope.visibility = first === 'public' ? undefined : (first as Enclosure['visibility']);
      else if (first === 'extern' && stream.text(statement.from + 2) === '{') {
        this.read(stream.inside(statement.from + 2), {...scope, isExternC: stream.text(statement.from + 1) === '"C"'});
        pending.push(...splitStatements(stream, {from: stream.after(statement.from + 2), to: statement.to}).reverse());
      } else if (stream.text(template) === 'template' && stream.text(template + 1) !== '<')
        this.instantiation(statement, scope);
      else if (!SKIPPED.has(first)) this.readSpan(statement, scope);
    }
  }

  /** `template [[host_name("sum_f32")]] kernel sum_t sum<float>;` gives a kernel a name for the host. */
  private instantiation(span: Span, {scope}: Enclosure): void {
    const instantiation = readInstantiation(this.file.reader, span, scope);
    if (instantiation) (this.facts.instantiations ??= []).push(instantiation);
    const {alias} = readSpecifiers(this.file.reader, span);
    if (!alias) return;
    let name = span.from;
    for (let i = span.from; i < span.to; i = this.stream.after(i)) if (this.stream.tokens[i]!.kind === 'word') name = i;
    const kernel = this.facts.declarations.findLast(
      (other) => other.name === this.stream.text(name) && other.markedAs === 'kernel',
    );
    if (kernel) (kernel.aliases ??= []).push(alias);
  }

  private readSpan(span: Span, scope: Enclosure): void {
    const {stream} = this;
    if (stream.text(span.from) === 'export') return this.readSpan({from: span.from + 1, to: span.to}, scope);
    const statement = this.file.reader.read(span, scope.parent === undefined ? 'file' : 'class');
    if (!statement) {
      // A friend is documented where it is declared for real.
      if (
        stream.find(span, 'friend') === span.to &&
        stream.find(span, 'concept') === span.to &&
        !declaresNothing(stream, span)
      )
        this.unreadable(span, scope);
      return;
    }
    let {from} = span;
    for (const node of statement.nodes) {
      const to = stream.text(node.to) === ';' ? node.to + 1 : node.to;
      const unknown = statement.dropped.filter((word) => word.from >= from && word.from < to);
      const first = from;
      // A macro call on a line of its own is no part of the declaration below it.
      from =
        unknown.findLast(
          (word) =>
            word.to <= node.from &&
            word.mask === ')' &&
            stream.line(word.from) < stream.line(word.to) &&
            stream.find({from, to: word.from}, 'template') === word.from,
        )?.to ?? from;
      const lead = from > first && stream.line(from - 1) + 1 === stream.line(from) ? first : undefined;
      this.declaration({node, from, to, lead, start: node.from, unknown}, scope);
      from = to;
    }
  }

  /** Keeps what lies inside a namespace whose first line cannot be read. */
  private unreadable(span: Span, scope: Enclosure): void {
    const {stream} = this;
    this.file.annotator.reportUnreadable(span);
    const [key, open] = [stream.find(span, 'namespace'), stream.find(span, '{')];
    if (key < open && open < span.to)
      this.read(stream.inside(open), {
        ...scope,
        scope: join(scope.scope, key + 1 < open ? readName(stream, key + 1, open).name! : ''),
      });
  }

  private declaration(site: Site, scope: Enclosure): void {
    const {stream, facts} = this;
    const {node} = site;
    switch (node.type) {
      case 'namespace_definition': {
        const word = node.field('name')?.first;
        const name = word?.name ?? '';
        for (let i = word?.from ?? 0; word && i < word.to; i++) {
          const outer = stream.text(i) === 'inline' && join(scope.scope, readName(stream, word.from, i - 1).name!);
          if (outer) facts.usings.push({scope: outer, target: join(outer, stream.text(i + 1))});
        }
        const inner = join(scope.scope, name);
        if (stream.text(node.from - 1) === 'inline') facts.usings.push({scope: scope.scope, target: inner});
        const doc = name ? this.file.annotator.describeNamespace(node.from) : undefined;
        if (doc) (facts.namespaces ??= []).push({name: inner, doc, line: stream.line(node.from)});
        const body = stream.inside(node.field('body')!.from);
        for (const include of facts.includes)
          if (inner && stream.line(body.from - 1) < include.line && include.line < stream.line(body.to))
            include.scope = inner;
        return this.read(body, {...scope, scope: inner, isInternal: scope.isInternal || !name || undefined});
      }
      case 'using_declaration':
      case 'namespace_alias_definition':
        if (scope.parent === undefined) facts.usings.push(readUsing(stream, node, scope.scope));
        return;
      case 'alias_declaration': {
        const name = node.field('name')!.first;
        const alias = this.add('alias', name, site, scope);
        const target = {from: stream.find(node, '=') + 1, to: node.to - 1};
        alias.type = readType(this.file.reader, target, (size) => readSize(this.file, size));
        alias.hasOwnLayout = layoutAttributesIn(stream, site).length > 0 || undefined;
        return this.mention(alias, [target], scope);
      }
      case 'function_definition':
      case 'declaration':
      case 'field_declaration':
      case 'type_definition':
        return this.declarators(site, scope);
      default:
        if (node.field('body')) this.typeDefinition(node, site, scope);
    }
  }

  /** A class or enum with its members. One without a name takes that of its typedef, or else lends its members to its scope. */
  private typeDefinition(node: Syntax, site: Site, scope: Enclosure, typedefName?: Word): void {
    const {stream} = this;
    const isClass = CLASSES.test(node.type);
    if (!isClass && node.type !== 'enum_specifier') return;
    const word = node.field('name')?.first ?? typedefName;
    const inside = stream.inside(node.field('body')!.from);
    let inner = scope;
    if (word) {
      const type = this.add(isClass ? 'class' : 'enum', word, site, scope, this.specifiers(site, node.first));
      const bases = node.child('base_class_clause');
      type.head = node.first.mask + (isClass || !/^(class|struct)$/.test(stream.text(node.from + 1)) ? '' : ' class');
      type.tail = bases && stream.asWritten(bases);
      type.bases = bases?.children.flatMap(({first}) =>
        first.name && !/^(public|private|protected)$/.test(first.name) ? readType(this.file.reader, first) : [],
      );
      this.mention(type, bases ? [bases] : [], scope);
      inner = {
        scope: join(type.scope, type.name),
        parent: this.facts.declarations.length - 1,
        isInternal: scope.isInternal,
        visibility: type.head === 'class' ? 'private' : undefined,
        typeNames: [...scope.typeNames, ...(type.templateParams ?? []).map(({name}) => name)],
      };
    }
    if (isClass) return word || scope.parent !== undefined ? this.read(inside, inner) : undefined;
    for (const span of stream.splitAtCommas(inside).filter(({from}) => stream.tokens[from]?.kind === 'word')) {
      const name = readName(stream, span.from, span.from + 1);
      const enumerator = this.add('enumerator', name, {...span, start: span.from, unknown: []}, inner);
      const value = {from: stream.find(span, '=') + 1, to: span.to};
      enumerator.isConstant = true;
      if (value.from < value.to) readValue(this.file, enumerator, value);
    }
  }

  private declarators(site: Site, scope: Enclosure): void {
    const {node} = site;
    const type = node.field('type');
    const declarators = node.fields('declarator').map(readDeclarator);
    const isTypedef = node.type === 'type_definition';
    const typedefName = isTypedef && type?.field('body') && !type.field('name') ? declarators[0]?.name : undefined;
    // The members of `struct {...} place;` are reached through `place`.
    const holder =
      !isTypedef && !type?.field('name') && CLASSES.test(type?.type ?? '') ? declarators[0]?.name?.name : '';
    if (type?.field('body'))
      this.typeDefinition(type, site, {...scope, scope: join(scope.scope, holder ?? '')}, typedefName);
    const base = {from: site.from, to: declarators[0]?.span.from ?? site.to};
    let first: Declaration | undefined;
    for (const declarator of declarators) {
      const {name} = declarator;
      if (!name || name === typedefName || (isTypedef && name.name === type?.field('name')?.first.name)) continue;
      const specifiers = this.specifiers(site, first ? {...name, from: base.to} : name);
      const declaration =
        declarator.signature && !isTypedef
          ? this.function(declarator, first && base, site, scope, specifiers)
          : this.variable(declarator, base, site, scope, specifiers);
      // `float x, y; // Position.`
      if (first && declaration) declaration.doc ??= first.doc;
      first ??= declaration;
      // With an unknown macro for a type, `API Tile(int n) : rows(n), cols(n) {}` parses as two declarators.
      if (declarator.signature && this.stream.text(declarator.span.to) === ':') break;
    }
  }

  private variable(
    {name, span, value}: Declarator,
    base: Span,
    site: Site,
    scope: Enclosure,
    specifiers: Specifiers,
  ): Declaration {
    const {stream} = this;
    const {words, space} = specifiers;
    const kind = site.node.type === 'type_definition' ? 'alias' : scope.parent === undefined ? 'variable' : 'field';
    const variable = this.add(kind, name!, site, scope, specifiers);
    const sizes =
      kind === 'alias' || space === 'shared' || this.file.reader.dialect.isShading
        ? (size: Span): Snippet | undefined => readSize(this.file, size)
        : undefined;
    variable.type = readDeclaredType(this.file.reader, [base, span], [name, ...site.unknown], sizes);
    if (kind === 'alias' && layoutAttributesIn(stream, site).length > 0) variable.hasOwnLayout = true;
    const end = Math.min(
      stream.find({from: span.to, to: site.to}, ','),
      stream.find({from: span.to, to: site.to}, ';'),
    );
    const start = stream.find({from: span.to, to: end}, '=') + 1;
    if (start < end) readValue(this.file, variable, {from: start, to: end});
    else if (value || stream.text(span.to) === '{')
      readValue(this.file, variable, stream.inside(value?.from ?? span.to), true);
    variable.space = space ?? storageOf(this.file.reader.dialect, variable.type);
    variable.isConstant =
      words.includes('constexpr') ||
      words.includes('concept') ||
      (!space && variable.space === 'constant') ||
      (words.includes('const') && !hasPointer(variable.type) && (kind !== 'field' || words.includes('static'))) ||
      undefined;
    if (words.includes('concept')) variable.demands = readDemands(stream, {from: start, to: end}, variable);
    variable.isDeclaration = (words.includes('extern') && !variable.init && space !== 'shared') || undefined;
    this.mention(variable, [base, {from: name!.to, to: Math.min(end, name!.to + 2000)}], scope);
    return variable;
  }

  private function(
    {name, signature, value, span}: Declarator,
    sharedType: Span | undefined,
    site: Site,
    outer: Enclosure,
    specifiers: Specifiers,
  ): Declaration | undefined {
    const {stream, file} = this;
    const {node} = site;
    // With its contents left out, the body of `int f() {...};` parses as an initializer.
    // In `void f() try {...} catch (...) {...}` the body is a statement's.
    const holder = node.child('try_statement') ?? node;
    const block = [holder.field('body'), value, node.field('default_value')].find((part) => part?.first.mask === '{');
    const isFriend = specifiers.words.includes('friend');
    const isConstructor = (): boolean =>
      /(^|::)(\w+)::~?\2$/.test(join(outer.scope, name!.name ?? '')) || !!name!.name?.includes('operator');
    // `TEST(suite, name) { ... }` and `DECLARE(x);` call macros from outside the project.
    // In `RESULT(int) stop();` such a macro holds the type.
    const hasMacroType =
      site.unknown.some(({from}) => from >= site.from && from < name!.from) && !looksLikeMacro(name!.name ?? '');
    const isMacroCall = !node.field('type') && !isConstructor() && !hasMacroType;
    // A friend's prototype matters only for its comment.
    const isIdle = isMacroCall || (isFriend && (name!.to > name!.from + 1 || !file.annotator.hasLeading(site)));
    if (isIdle && !block) return undefined;
    const scope = isFriend
      ? {...outer, parent: undefined, visibility: undefined, scope: this.namespaceOf(outer)}
      : outer;
    const fn = this.add('function', name!, site, scope, specifiers);
    const head = {
      from: specifiers.templates.length > 0 ? stream.after(specifiers.templates.at(-1)!) : site.from,
      to: name!.from,
    };
    const after = readSpecifiers(file.reader, {from: signature!.field('parameters')!.to, to: block?.from ?? site.to});
    // `double square(double), cube(double);` shares its type, and `float (*pick(int))(float)` has its own on both sides.
    const before = sharedType ? [sharedType, {from: span.from, to: name!.from}] : [head];
    const around = stream.text(signature!.to) === ')' ? [...before, {from: signature!.to, to: span.to}] : before;
    fn.head =
      before
        .map((part) => stream.asWritten(part))
        .join(' ')
        .trim() || undefined;
    const returned = readDeclaredType(file.reader, around, node.field('type') || isConstructor() ? site.unknown : []);
    if (returned.text) fn.type = returned;
    if (specifiers.words.includes('explicit')) fn.isExplicit = true;
    if (specifiers.words.some((word) => /^const(expr|eval)$/.test(word))) fn.isConstexpr = true;
    if (after.words[0] === 'const') fn.isConstMethod = true;
    // In `VENDOR_KERNEL mark()` the macro holds the type too.
    const macros = [
      ...site.unknown.filter(({from}) => from < name!.from),
      isMacroCall ? name : node.field('type')?.first,
    ];
    fn.outsideMacro = specifiers.role ? undefined : macros.find((word) => looksLikeMacro(word?.name ?? ''))?.name;
    const isKernel =
      fn.outsideMacro &&
      !isMacroCall &&
      (specifiers.launchBounds ?? isKernelMacro(fn.outsideMacro, file.reader.dialect));
    fn.markedAs = specifiers.role ?? (isKernel ? 'kernel' : (file.reader.dialect.defaultRole ?? 'host'));
    if (fn.markedAs === 'kernel' && !fn.isMacroMade) fn.docAt = stream.at(site.from);
    fn.launchBounds = specifiers.launchBounds ?? after.launchBounds;
    fn.aliases = specifiers.alias ? [specifiers.alias] : undefined;
    readSignature(file, fn, node, signature!, block);
    const binding = isMacroCall ? bindingBlockOf(fn.name) : undefined;
    if (binding) {
      const args = stream
        .splitAtCommas(stream.inside(signature!.field('parameters')!.from))
        .map((span) => stream.spell(span));
      const params = [{name: args[binding.holder] ?? '', type: namedType('auto')}];
      Object.assign(fn, {binds: {macro: fn.name, args}, name: '', params});
    } else if (isMacroCall && looksLikeMacro(fn.name))
      Object.assign(fn, {
        name: stream.spell({from: name!.from, to: signature!.to}).replace(/\W+/g, '_').replace(/_$/, ''),
        params: [],
        isMacroMade: true,
      });
    const {typeNames, lambdas} = block
      ? readBody(file, fn, block.from, holder.child('field_initializer_list')?.children)
      : {typeNames: [], lambdas: []};
    fn.isDeclaration = (!block && !after.words.includes('default') && !after.words.includes('delete')) || undefined;
    const inner = typeNames.length > 0 ? {...outer, typeNames: [...outer.typeNames, ...typeNames]} : outer;
    const spans = [
      {from: site.from, to: name!.from},
      {from: name!.args ?? name!.to, to: site.to},
    ];
    this.mention(fn, spans, inner, lambdas);
    return fn;
  }

  private namespaceOf({scope, parent}: Pick<Enclosure, 'scope' | 'parent'>): string {
    return parent === undefined ? scope : this.namespaceOf(this.facts.declarations[parent]!);
  }
}

import type {Parser} from 'web-tree-sitter';
import {readDocstring} from '../../../comments/docstring.js';
import type {Condition} from '../../../facts/conditions.js';
import {UNKNOWN, type TypeRef} from '../../../facts/expressions.js';
import {
  emptyFacts,
  lostKernelAt,
  MIN_SOURCE_LENGTH,
  type Declaration,
  type FileFacts,
  type Mention,
  type Param,
  type StringLiteral,
} from '../../../facts/file.js';
import {annotatedType} from '../../../facts/types.js';
import {hashBody} from '../../../model/body-hash.js';
import {firstIndex} from '../../../model/collections.js';
import {mergeDocs, type Doc, type ParamDoc} from '../../../model/doc.js';
import type {ParseOptions} from '../../../model/options.js';
import {Lines} from '../../../sources/lines.js';
import {Budget} from '../../budget.js';
import {CommentIndex} from '../../comment-index.js';
import {withTree} from '../../grammars.js';
import {PythonBodyReader} from './body.js';
import {branchesOf} from './conditions.js';
import {filledBy} from './expressions.js';
import {toFormula} from './formulas.js';
import {childrenOf, oneLine, stringContent} from './nodes.js';
import {scanModule, type Scan} from './scan.js';
import {copyTree, type Node} from './tree.js';

function typeOf(annotation: Node | null | undefined): TypeRef | undefined {
  return annotation ? annotatedType(oneLine(annotation)) : undefined;
}

function readParam(node: Node): Param {
  const [, stars = '', name = ''] = /^(\**)\s*([^\s:=]*)/.exec(node.text)!;
  const [type, value] = [node.childForFieldName('type'), node.childForFieldName('value')];
  return {
    name,
    type: typeOf(type),
    default: value ? oneLine(value) : undefined,
    defaultValue:
      value && !value.text.includes('(') && value.type !== 'lambda'
        ? new PythonBodyReader().expression(value)
        : undefined,
    text: stars ? stars + name : undefined,
    isVariadic: !!stars || undefined,
  };
}

function docstringOf(block: Node | null): Node | undefined {
  const first = childrenOf(block)[0];
  return first?.type === 'expression_statement' && stringContent(childrenOf(first)[0]) !== undefined
    ? first
    : undefined;
}

/** The string literals that are values. One that stands alone is a docstring. */
function stringsIn(root: Node): StringLiteral[] {
  const isWhole = ({parent}: Node): boolean => !/^(expression_statement|concatenated_string)$/.test(parent!.type);
  return root
    .descendantsOfType(['string', 'concatenated_string'])
    .filter((node) => node.endIndex - node.startIndex > MIN_SOURCE_LENGTH && isWhole(node))
    .map((node) =>
      (node.type === 'string' ? [node] : childrenOf(node)).map(({firstChild, lastChild}) => ({
        from: firstChild!.endIndex,
        to: lastChild!.startIndex,
        isRaw: /r/i.test(firstChild!.text),
      })),
    );
}

function mentionsOf(...readers: PythonBodyReader[]): Mention[] {
  return readers.flatMap(({mentioned}) => [...mentioned].map(([name, line]) => ({name, line})));
}

class ModuleReader {
  readonly facts = emptyFacts('python');
  private readonly comments: CommentIndex;
  private readonly rebound: Scan['rebound'];
  private readonly tokens: Scan['tokens'];

  constructor(
    private readonly text: string,
    private readonly lines: Lines,
    private readonly root: Node,
    private readonly options: ParseOptions,
  ) {
    const {comments, tokens, rebound} = scanModule(root, this.facts);
    [this.tokens, this.rebound] = [tokens, rebound];
    this.comments = new CommentIndex(text, this.lines, comments, options.aliases);
  }

  read(): FileFacts {
    const {facts, root} = this;
    facts.lineCount = this.lines.lineAt(this.text.length - 1);
    facts.doc = this.docOf(root);
    this.definitions(root, '', undefined, true);
    const script = new PythonBodyReader();
    script.statement(root);
    facts.declarations.push({
      kind: 'function',
      name: '',
      scope: '',
      line: 1,
      lines: [1, facts.lineCount],
      markedAs: 'host',
      body: script.builder.body,
      mentions: mentionsOf(script),
    });
    for (const declaration of this.rebound.size > 0 ? facts.declarations : []) {
      if (this.rebound.has(declaration.name)) declaration.isConstant = undefined;
      for (const local of declaration.body?.locals ?? [])
        if (this.rebound.has(local.name)) Object.assign(local, {isAssigned: true, isConstant: undefined});
    }
    this.markFilled();
    const lost = this.findLostKernel();
    if (lost) facts.problems.push(lostKernelAt(lost));
    facts.strings = stringsIn(root);
    this.comments.finish(facts, this.tokens[0]?.at ?? Infinity);
    return facts;
  }

  /** `KERNELS[name] = kernel` and `kernels.append(kernel)`, at the top level or in any function. */
  private markFilled(): void {
    const {declarations} = this.facts;
    const filled = new Set(
      declarations.flatMap(({body, name}) => [
        ...(body ? filledBy(body) : []),
        ...(name === '' ? body!.locals.flatMap((local) => (local.isAssigned ? local.name : [])) : []),
      ]),
    );
    for (const variable of declarations)
      if (variable.kind === 'variable' && filled.has(variable.name)) variable.isFilled = true;
  }

  /** The line of the first decorator such as `@cuda.jit` that a syntax error has cut off from its function. */
  private findLostKernel(): number | undefined {
    if (this.facts.problems.length === 0) return undefined;
    const decorated = this.facts.declarations.filter(({decorators}) => decorators);
    return [...this.text.matchAll(/^[ \t]*@[\w.]*(jit|kernel|func)\b/gm)]
      .map(({index}) => this.lines.lineAt(index))
      .find((line) => !decorated.some((fn) => fn.lines[0] <= line && line < fn.line));
  }

  private docOf(block: Node | null): Doc | undefined {
    const content = stringContent(childrenOf(docstringOf(block))[0]);
    if (!content?.trim()) return undefined;
    const params = block?.parent?.childForFieldName('parameters')?.text.match(/\w+/g);
    return readDocstring(content, this.options.aliases, params ?? []);
  }

  private tokenAfter(offset: number): number {
    return firstIndex(this.tokens, ({at}) => at >= offset);
  }

  private leading(node: Node): Doc | undefined {
    const before = this.tokens[this.tokenAfter(node.startIndex) - 1];
    return this.comments.leading(before ? before.at + 1 : 0, node.startIndex).doc;
  }

  private trailing(node: Node): Doc | undefined {
    return this.comments.trailing(node.endIndex - 1, this.lines.startOf(node.lastLine + 1));
  }

  /** Finds definitions in a block, and in the `if` and `try` blocks within it. */
  private definitions(
    block: Node,
    scope: string,
    parent: number | undefined,
    hasVariables: boolean,
    condition?: Condition,
  ): void {
    for (const node of childrenOf(block)) {
      const definition = node.type === 'decorated_definition' ? node.childForFieldName('definition') : node;
      if (definition?.type === 'function_definition' || definition?.type === 'class_definition')
        this.definition(node, definition, scope, parent, condition);
      else if (node.type === 'if_statement')
        for (const [branch, under] of branchesOf(node, condition))
          this.definitions(branch, scope, parent, hasVariables, under);
      else if (node.type === 'expression_statement') {
        if (hasVariables) this.variable(childrenOf(node)[0]!, scope, parent);
      } else if (/statement$|clause$|^(block|ERROR)$/.test(node.type))
        this.definitions(node, scope, parent, hasVariables, condition);
    }
  }

  private place(whole: Node, name: Node, scope: string, parent: number | undefined): Omit<Declaration, 'kind'> {
    const before = this.tokens[this.tokenAfter(whole.startIndex) - 1]?.at ?? 0;
    const silenced = this.comments.silenced(before, this.lines.startOf(name.line + 1));
    return {
      name: name.text,
      scope,
      parent,
      line: name.line,
      lines: [whole.line, whole.lastLine],
      span: [whole.startIndex, whole.endIndex - 1],
      at: name.startIndex,
      silenced,
    };
  }

  private variable(node: Node, scope: string, parent: number | undefined): void {
    const [name, right, type] = ['left', 'right', 'type'].map((field) => node.childForFieldName(field));
    if (!node.type.endsWith('assignment')) return;
    // `forward_op, backward_op = ops.exp, ops.exp_backward`
    const [names, values] = [childrenOf(name), childrenOf(right)];
    const isPaired =
      name?.type === 'pattern_list' && right?.type === 'expression_list' && names.length === values.length;
    if (isPaired) names.forEach((one, i) => this.declareVariable(node, [one, values[i]], scope, parent));
    else this.declareVariable(node, [name, right, type], scope, parent);
  }

  private declareVariable(
    node: Node,
    [name, right, type]: (Node | null | undefined)[],
    scope: string,
    parent: number | undefined,
  ): void {
    if (name?.type !== 'identifier') return;
    const earlier = this.facts.declarations.find(
      (other) =>
        other.name === name.text && other.parent === parent && other.kind !== 'function' && other.kind !== 'class',
    );
    if (earlier) {
      earlier.isConstant = undefined;
      earlier.doubt = 'form';
      return;
    }
    const reader = new PythonBodyReader();
    const init = right ? reader.value(right) : undefined;
    this.facts.declarations.push({
      kind: parent === undefined ? 'variable' : 'field',
      ...this.place(node, name, scope, parent),
      doc: this.trailing(node) ?? this.leading(node),
      type: typeOf(type),
      init,
      bodyHash: init?.text.endsWith('…')
        ? hashBody(this.tokens.slice(this.tokenAfter(node.startIndex), this.tokenAfter(node.endIndex)), false).bodyHash
        : undefined,
      isConstant: true,
      body: reader.builder.body,
      mentions: mentionsOf(reader),
    });
  }

  private definition(whole: Node, node: Node, scope: string, parent: number | undefined, condition?: Condition): void {
    const [name, block] = [node.childForFieldName('name'), node.childForFieldName('body')];
    // An `@overload` stub only tells a type checker about the function below it.
    const isStub = /^@(\w+\.)?overload\s/.test(whole.text.slice(0, 40)) && whole.parent!.namedChildren.at(-1) !== whole;
    if (!name || !block || isStub) return;
    const outer = new PythonBodyReader();
    const decorators = childrenOf(whole)
      .filter(({type}) => type === 'decorator')
      .flatMap((decorator) => childrenOf(decorator).map((expr) => outer.value(expr)));
    const isClass = node.type === 'class_definition';
    const declaration: Declaration = {
      kind: isClass ? 'class' : 'function',
      ...this.place(whole, name, scope, parent),
      doc: this.docOf(block) ?? this.leading(whole),
      condition,
      head: node.text.slice(0, name.startIndex - node.startIndex).trim(),
      decorators: decorators.length > 0 ? decorators : undefined,
      outer: decorators.length > 0 ? outer.builder.body : undefined,
    };
    const index = this.facts.declarations.push(declaration) - 1;
    if (isClass) {
      const bases = node.childForFieldName('superclasses');
      declaration.bases = childrenOf(bases).map((base) => typeOf(base)!);
      declaration.tail = bases ? oneLine(bases) : undefined;
    } else this.function(declaration, node, block, outer);
    this.definitions(block, scope ? `${scope}.${name.text}` : name.text, index, isClass);
  }

  private function(fn: Declaration, node: Node, block: Node, outer: PythonBodyReader): void {
    const list = node.childForFieldName('parameters');
    const nodes = childrenOf(list).filter(({type}) => !type.endsWith('separator'));
    const params = nodes.map(readParam);
    const described = nodes.flatMap((param, i): ParamDoc[] => {
      const isAlone =
        (param.line > fn.line || (i === 0 && nodes.length > 1)) &&
        (!nodes[i + 1] || nodes[i + 1]!.line > param.lastLine);
      const body = isAlone ? this.trailing(param)?.body : undefined;
      return body?.length ? [{name: params[i]!.name, body, isBeside: true}] : [];
    });
    const reader = new PythonBodyReader();
    for (const {name, type} of params) reader.builder.declare({name, type, line: fn.line});
    const docstring = docstringOf(block);
    const inner = block.descendantsOfType('function_definition');
    const isOwn = ({startIndex}: Node): boolean =>
      !inner.some((one) => one.startIndex <= startIndex && startIndex < one.endIndex);
    const isGenerator = block.text.includes('yield') && block.descendantsOfType('yield').some(isOwn);
    reader.functionBody(childrenOf(block).slice(docstring ? 1 : 0), isGenerator, fn.decorators);
    // A nested function may do anything with the parameters it closes over.
    for (const nested of inner) {
      const locals = params.flatMap(({name}, index) =>
        new RegExp(`\\b${name.replace(/\W/g, '')}\\b`).test(nested.text) ? index : [],
      );
      if (locals.length > 0) reader.builder.body.statements.unshift({op: 'share', locals});
    }
    // `def grid(meta): return (...)` is how linters have a grid lambda written.
    const formula = fn.parent === undefined ? undefined : toFormula(params, childrenOf(block));
    if (formula) Object.assign(fn, {isConstant: true, init: {expr: UNKNOWN, text: formula}});
    const returnType = node.childForFieldName('return_type');
    const {body} = reader.builder;
    for (const local of body.locals.slice(params.length)) {
      // `EPS = 1e-19` names a constant, where `total = 0` does not.
      if (!/^[A-Z][A-Z_\d]+$/.test(local.name) || local.isAssigned) continue;
      local.isConstant = true;
      local.doc = this.comments.trailing(this.lines.startOf(local.line), this.lines.startOf(local.line + 1));
    }
    const tokens = this.tokens.slice(
      this.tokenAfter(docstring?.endIndex ?? block.startIndex),
      this.tokenAfter(block.endIndex),
    );
    // Layout adds and removes trailing commas and parentheses, and moving a function changes its depth.
    const depth = Number(tokens.find(({kind}) => kind === 'statement')?.text);
    const essential = tokens
      .filter(({text}) => !'(),'.includes(text))
      .map((token) => (token.kind === 'statement' ? {...token, text: String(Number(token.text) - depth)} : token));
    Object.assign(fn, hashBody(essential), {
      markedAs: 'host',
      params,
      docAt: docstring ? undefined : childrenOf(block)[0]?.startIndex,
      type: typeOf(returnType),
      doc: mergeDocs(
        fn.doc ?? (list ? this.trailing(list) : undefined),
        described.length > 0 ? {body: [], params: described} : undefined,
      ),
      body,
      mentions: mentionsOf(outer, reader),
    });
  }
}

/** Reads a Python module. Which of its functions run on a GPU is decided when imports are linked. */
export function readPython(parser: Parser, text: string, options: ParseOptions): FileFacts {
  // The grammar has no `return dx, *[None] * 3`, so the star is left out.
  const readable = text.replace(/^[ \t]*(?:return|yield)\b.*/gm, (line) =>
    line.replace(/(?<=(?:,|return|yield) *)\*(?=[[(])/g, ' '),
  );
  const lines = new Lines(text);
  const root = withTree(parser, readable, new Budget(options.maxParseSeconds), (tree) =>
    copyTree(tree, readable, lines, options.maxNesting),
  );
  const facts = new ModuleReader(text, lines, root, options).read();
  // Release 0.1 misread such a star, and reported only the first of a file.
  for (const own of readable === text ? [] : facts.declarations)
    if (own.kind === 'function' && own.span && readable.slice(...own.span) !== text.slice(...own.span))
      own.doubt = 'form';
  return facts;
}

/** Rewrites a GLSL file as C++: its blocks become global variables, and its `out` parameters references. */
import type {FileFacts, LocalSize} from '../../../facts/file.js';
import {addAll} from '../../../model/collections.js';
import {AXES} from '../../../model/types.js';
import type {Directive} from '../preprocess/lexer.js';
import {spellAsWritten, type Token} from '../preprocess/tokens.js';
import type {FileContext} from '../read/context.js';
import {readConstant} from '../read/functions.js';
import {Stream} from '../syntax/stream.js';
import {after, inside, splitAt, write, type Lowering} from './lowering.js';

/** What only a stage that draws has. */
const DRAWING =
  /^(gl_(Position|Frag\w+|Vertex\w+|InstanceI\w+|Tess\w+|LaunchID\w+|Mesh\w+)|EmitVertex|discard|varying|attribute)$/;

/** The global variables that are declared between two offsets are bound in this way. */
interface Bound {
  from: number;
  to: number;
  binding: string;
}

/** The statements at a file's top level. A function ends at its brace, and a block at the `;` after that. */
function statementsIn(tokens: Token[]): Token[][] {
  const statements: Token[][] = [];
  for (let [start, i] = [0, 0]; i < tokens.length; i = after(tokens, i)) {
    const {text} = tokens[i]!;
    if (text === ';' || (text === '{' && tokens[i - 1]?.text === ')') || after(tokens, i) === tokens.length)
      statements.push(tokens.slice(start, (start = after(tokens, i))));
  }
  return statements;
}

/** `float[2](a, b)` becomes `{a, b}`, `float[2] pair` becomes `float pair[2]`, and `^^` becomes `^`. */
function withPlainArrays(tokens: Token[]): Token[] {
  const output: Token[] = [];
  for (let i = 0; i < tokens.length;) {
    const token = tokens[i]!;
    const isSized = token.kind === 'word' && tokens[i + 1]?.text === '[' && tokens[i + 2]?.text !== '[';
    const end = isSized ? after(tokens, i + 1) : i + 1;
    const next = isSized ? tokens[end] : undefined;
    if (next?.text === '(') {
      addAll(output, [
        ...write(token.at, '{'),
        ...withPlainArrays(inside(tokens, end)),
        ...write(tokens[after(tokens, end) - 1]!.at, '}'),
      ]);
      i = after(tokens, end);
    } else if (next?.kind === 'word') {
      addAll(output, [token, next, ...(tokens[end + 1]?.text === '(' ? [] : tokens.slice(i + 1, end))]);
      i = end + 1;
    } else {
      if (token.text !== '^' || tokens[i + 1]?.text !== '^') output.push(token);
      i++;
    }
  }
  return output;
}

/** `out float sum` becomes `out float& sum`. An array is a pointer already. */
function withReferences(tokens: Token[]): Token[] {
  const names = new Set<number>();
  tokens.forEach(({text}, from) => {
    if (text !== 'out' && text !== 'inout') return;
    let end = from;
    for (
      let angles = 0;
      end < tokens.length && (angles > 0 || !/^[,)]$/.test(tokens[end]!.text));
      end = after(tokens, end)
    )
      angles += Number(tokens[end]!.text === '<') - Number(tokens[end]!.text === '>');
    if (tokens[end - 1]!.kind === 'word') names.add(end - 1);
  });
  return tokens.flatMap((token, i) => (names.has(i) ? [{...write(token.at, '&')[0]!, hasSpace: false}, token] : token));
}

function readLocalSize(layout: Token[][], {reader, annotator}: FileContext): LocalSize {
  const valueOf = (name: string): Token[] | undefined => layout.find(([first]) => first?.text === name)?.slice(2);
  const extents = AXES.map((axis) => {
    const [id, size] = [valueOf(`local_size_${axis}_id`), valueOf(`local_size_${axis}`)];
    if (id || !size) return id && {text: `(specialization constant ${spellAsWritten(id)})`};
    const own = reader.over(new Stream(size, reader.stream.lines, size.length));
    const isUnsure = size.some(({origin}) => origin.isUnsure);
    return {
      text: spellAsWritten(size),
      expr: isUnsure ? undefined : readConstant(own, {from: 0, to: size.length})?.expr,
    };
  });
  return {extents, condition: annotator.describeDirective({from: layout[0]![0]!.at, to: layout[0]![0]!.at}).condition};
}

/** Stands for a `main` that lies in an include. No source can spell a name with a space in it. */
export const INCLUDED_MAIN = 'included main';

/** Several shaders may share one `main`, and each set its macros before including that. Each gets a function that calls it. */
function callOfMain(tokens: Token[], directives: Directive[]): Token[] {
  if (!directives.some(({name}) => name === 'include') || tokens.some(({text}) => text === 'main')) return [];
  // At the file's end it is under no `#if`.
  const at = Math.max(directives.at(-1)!.to, tokens.at(-1)?.at ?? 0);
  return write(at, 'void', INCLUDED_MAIN, '(', ')', '{', 'main', '(', ')', ';', '}');
}

class ShaderWriter {
  readonly bound: Bound[] = [];
  /** The names of the blocks that are buffer references. */
  readonly references = new Set<string>();
  /** The qualifiers of each `layout` that gives a local size. */
  readonly sizes: Token[][][] = [];

  rewrite(statement: Token[]): Token[] {
    const layout: Token[][] = [];
    const rest: Token[] = [];
    for (let i = 0; i < statement.length; i++) {
      if (statement[i]!.text !== 'layout' || statement[i + 1]?.text !== '(') rest.push(statement[i]!);
      else {
        addAll(layout, splitAt(',', inside(statement, i + 1)));
        i = after(statement, i + 1) - 1;
      }
    }
    const has = (name: RegExp): boolean => layout.some(([first]) => name.test(first?.text ?? ''));
    const head = rest.slice(
      0,
      rest.findIndex(({text}) => /^[({=;]$/.test(text)),
    );
    const storage = head.find(({text}) => /^(buffer|uniform|shared)$/.test(text))?.text;
    if (has(/^local_size_/)) this.sizes.push(layout.filter(({length}) => length > 0));
    // `layout(std430) buffer;` only sets a default.
    if (has(/^local_size_/) || rest[0]?.text === 'precision' || (rest.length === 2 && layout.length > 0)) return [];
    const [from, to] = [statement[0]!.at, statement.at(-1)!.at];
    if (storage === 'buffer' && has(/^buffer_reference$/)) {
      this.references.add(head.at(-1)!.text);
      return [...write(from, 'struct'), ...rest.slice(head.length - 1)];
    }
    if (storage === 'buffer' || storage === 'uniform' || has(/^constant_id$/)) {
      const items = layout.filter(([first]) =>
        /^(set|binding|push_constant|constant_id|location)$/.test(first?.text ?? ''),
      );
      const words = head.filter(({text}) => /^(readonly|writeonly|uniform)$/.test(text) && !has(/^push_constant$/));
      const binding = [...items.map((item) => spellAsWritten(item)), ...words.map(({text}) => text)].join(', ');
      this.bound.push({from, to, binding: binding || 'buffer'});
    }
    // The host may give a specialization constant any other value.
    if (has(/^constant_id$/))
      return rest.map((token, i) => (i > head.length ? {...token, origin: {...token.origin, isUnsure: true}} : token));
    if (!storage || rest[head.length]?.text !== '{') return rest;
    const isNamed = rest[after(rest, head.length)]?.text !== ';';
    return isNamed ? [...write(from, 'struct'), ...rest.slice(head.length - 1)] : inside(rest, head.length);
  }
}

/** The `&` of an `out` parameter is no part of what a reader is shown. */
function hideReferences({declarations}: FileFacts): void {
  for (const param of declarations.flatMap(({params = []}) => params))
    if (param.type?.kind === 'reference') param.type = {...param.type, text: param.type.text.replace(/ ?&$/, '')};
}

export const lowerShader: Lowering = ({dialect, tokens, directives}) => {
  if (!dialect.isShading) return undefined;
  const writer = new ShaderWriter();
  // `nonuniformEXT` is a function, and also a qualifier that says nothing of use here.
  const plain = tokens.filter(({text}, i) => text !== 'nonuniformEXT' || tokens[i + 1]?.text === '(');
  const rewritten = statementsIn(plain).flatMap((statement) => writer.rewrite(statement));
  const draws = writer.sizes.length === 0 && tokens.some(({text}) => DRAWING.test(text));
  return {
    tokens: draws ? [] : [...withReferences(withPlainArrays(rewritten)), ...callOfMain(tokens, directives)],
    complete(facts, file) {
      facts.localSizes = writer.sizes.map((layout) => readLocalSize(layout, file));
      hideReferences(facts);
      for (const type of facts.declarations)
        if (type.kind === 'class' && writer.references.has(type.name)) type.isBufferReference = true;
      for (const variable of facts.declarations.filter(({kind}) => kind === 'variable')) {
        const [at] = variable.span!;
        variable.binding = writer.bound.find(({from, to}) => from <= at && at <= to)?.binding;
      }
    },
  };
};

/** Rewrites a GLSL file as C++: its blocks become global variables, and its `out` parameters references. */
import type {FileFacts} from '../../../facts/file.js';
import {addAll} from '../../../model/collections.js';
import {AXES} from '../../../model/types.js';
import {spellAsWritten, type Token} from '../preprocess/tokens.js';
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

/** `64, 1, 1` for `local_size_x = 64`. */
function spellLocalSize(layout: Token[][]): string {
  const valueOf = (name: string): string | undefined => {
    const item = layout.find(([first]) => first?.text === name);
    return item && spellAsWritten(item.slice(2));
  };
  return AXES.map((axis) => {
    const id = valueOf(`local_size_${axis}_id`);
    return id ? `(specialization constant ${id})` : (valueOf(`local_size_${axis}`) ?? '1');
  }).join(', ');
}

class ShaderWriter {
  readonly bound: Bound[] = [];
  readonly blockSizes: string[] = [];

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
    if (has(/^local_size_/)) this.blockSizes.push(spellLocalSize(layout));
    // `layout(std430) buffer;` only sets a default.
    if (has(/^local_size_/) || rest[0]?.text === 'precision' || (rest.length === 2 && layout.length > 0)) return [];
    const [from, to] = [statement[0]!.at, statement.at(-1)!.at];
    if (storage === 'buffer' && has(/^buffer_reference$/))
      return [...write(from, 'struct'), ...rest.slice(head.length - 1)];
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

export const lowerShader: Lowering = ({dialect, tokens}) => {
  if (!dialect.isShading) return undefined;
  const writer = new ShaderWriter();
  const rewritten = statementsIn(tokens).flatMap((statement) => writer.rewrite(statement));
  const draws = writer.blockSizes.length === 0 && tokens.some(({text}) => DRAWING.test(text));
  return {
    tokens: draws ? [] : withReferences(withPlainArrays(rewritten)),
    complete(facts) {
      facts.blockSizes = writer.blockSizes;
      hideReferences(facts);
      for (const variable of facts.declarations.filter(({kind}) => kind === 'variable')) {
        const [at] = variable.span!;
        variable.binding = writer.bound.find(({from, to}) => from <= at && at <= to)?.binding;
      }
    },
  };
};

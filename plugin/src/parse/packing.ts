/** Facts as text, for the cache and for other threads. Each function's body has a line of its own, and is read only on demand. */
import type {Declaration, FileFacts} from './facts.js';

type Packed = Pick<Declaration, 'body' | 'mentions'>;

export function packFacts(facts: FileFacts): string {
  const lines = [''];
  const declarations = facts.declarations.map((declaration) => {
    const {kind, body, mentions} = declaration;
    if (kind !== 'function' || !body) return declaration;
    lines.push(JSON.stringify({body, mentions} satisfies Packed));
    return {...declaration, body: undefined, mentions: undefined, packedBody: ''};
  });
  lines[0] = JSON.stringify({...facts, declarations});
  return lines.join('\n');
}

export function unpackFacts(text: string): FileFacts {
  const lines = text.split('\n');
  const facts = JSON.parse(lines[0]!) as FileFacts;
  let line = 0;
  for (const declaration of facts.declarations)
    if (declaration.packedBody === '') declaration.packedBody = lines[++line];
  return facts;
}

export function unpackBody(packedBody: string): Packed {
  return JSON.parse(packedBody) as Packed;
}

import path from 'node:path';
import {McpServer} from '@modelcontextprotocol/sdk/server/mcp.js';
import {StdioServerTransport} from '@modelcontextprotocol/sdk/server/stdio.js';
import type {CallToolResult} from '@modelcontextprotocol/sdk/types.js';
import type {Command} from 'commander';
import {z} from 'zod';
import {ReferenceIndex} from '../model/reference-index.js';
import {searchInMemory} from '../pages/search-in-memory.js';
import {LiveProject} from '../pipeline/live-project.js';
import {ask, type Explanation} from '../query/ask.js';
import {Questions} from '../query/questions.js';
import type {Results, SearchEngine} from '../search/engine.js';
import {toOverrides, type SourceFlags} from './open.js';

/** About 3,000 tokens. */
const LONGEST_ANSWER = 12_000;
const DEPTHS = [Infinity, 4, 2, 1, 0];
const MOST_HITS = 15;
const READ_ONLY = {readOnlyHint: true, openWorldHint: false};

const reply = (text: string): CallToolResult => ({content: [{type: 'text', text}]});

/** The deepest tree that is short enough. */
function toShortText({toText}: Explanation): string {
  let text = '';
  for (const depth of DEPTHS) {
    text = toText({depth, needs: 12, isSummary: true});
    if (text.length <= LONGEST_ANSWER) return text;
  }
  const notice = '\n\nThe rest is left out. Give values, or ask about a callee.';
  return text.slice(0, text.lastIndexOf('\n', LONGEST_ANSWER - notice.length)) + notice;
}

function describeResults({hits, total, hasMore, advice}: Results): string {
  const rows = hits.map(({name, scope, kind, path: file, line, lines, snippet}) =>
    [`${kind} ${file}#${name}`, scope && `in ${scope}`, `line ${line ?? lines?.[0]}`, snippet]
      .filter(Boolean)
      .join(' · '),
  );
  const more = hasMore ? [`${total ?? 'More'} in all. Narrow the query for the rest.`] : [];
  const tries = advice?.queries.length ? [`Try: ${advice.queries.join(' | ')}`] : [];
  return [...rows, ...more, ...(advice?.reason ? [advice.reason] : []), ...tries].join('\n') || 'No results.';
}

export async function run(dir: string, flags: SourceFlags, command: Command): Promise<void> {
  const project = new LiveProject(path.resolve(dir), toOverrides(flags), ({reference, options}) => {
    const index = new ReferenceIndex(reference);
    let engine: Promise<SearchEngine> | undefined;
    return {questions: new Questions(index), engine: () => (engine ??= searchInMemory(index, options))};
  });
  const server = new McpServer({name: 'warpdoc', version: command.parent!.version()!});
  server.registerTool(
    'search',
    {
      description:
        'Find GPU kernels, device functions and host functions by name, comment or code. Filters: kind:kernel, uses:tensor-core, reaches:__shfl_sync, in:folder, "a phrase".',
      inputSchema: {query: z.string()},
      annotations: READ_ONLY,
    },
    async ({query}) => {
      const current = await project.current();
      const engine = await current.engine();
      return reply(describeResults(await engine.search(query, MOST_HITS)));
    },
  );
  server.registerTool(
    'explain',
    {
      description:
        'For a host or Python function: the kernels that it runs, in order, under which conditions, and what it refuses. For a kernel: what it reads, writes and uses, its variants, and how it is reached.',
      inputSchema: {
        name: z.string().describe('A name, or path#name where several have it.'),
        given: z
          .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
          .optional()
          .describe('Values for parameters, or for terms that its conditions test: {"q.dtype": "float16"}.'),
      },
      annotations: READ_ONLY,
    },
    async ({name, given = {}}) => {
      const values = Object.fromEntries(Object.entries(given).map(([term, value]) => [term, String(value)]));
      return reply(toShortText(ask((await project.current()).questions, name, values)));
    },
  );
  await server.connect(new StdioServerTransport());
}

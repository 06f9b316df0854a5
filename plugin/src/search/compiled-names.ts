/** Queries that are a kernel's name as a compiler or a profiler shows it. It runs in the browser. */
import {lambdasIn, parseDemangled} from '../model/demangled.js';

/** `void ns::scale<float>(float*, int)`, with or without its return type or either list. */
const SIGNATURE = /^(void\s+)?(?:[\w:]|\(anonymous namespace\)|<unnamed>)+(<.+>(\(.*\))?|\(.+\))$/;

/** The name to search for. The demangler is fetched only for a mangled name. */
export async function plainNameOf(
  query: string,
  loadDemangler: () => Promise<(name: string) => string>,
): Promise<string> {
  const typed = query.trim();
  const isMangled = /^_Z\w+(\.kd)?$/.test(typed);
  const text = isMangled ? (await loadDemangler())(typed.replace(/\.kd$/, '')) : typed;
  if (!isMangled && !SIGNATURE.test(text)) return query;
  return lambdasIn(text)[0]?.enclosing || parseDemangled(text).name;
}

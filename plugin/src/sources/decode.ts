import {legacyHookDecode} from '@exodus/bytes/encoding.js';

/** Bytes as text with `\n` line ends. A byte order mark wins over `encoding`. */
export function decode(bytes: Uint8Array, encoding: string): string {
  return legacyHookDecode(bytes, encoding).replaceAll('\r\n', '\n').replaceAll('\r', '\n');
}

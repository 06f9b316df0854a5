/** Whether code under the condition `inner` is also under `outer`. */
export function implies(inner: string | undefined, outer: string | undefined): boolean {
  return (
    outer === undefined ||
    inner === outer ||
    !!inner?.startsWith(`${outer} && `) ||
    !!inner?.startsWith(`(${outer}) && `)
  );
}

const MAX_TYPE_LENGTH = 500;

/** The type aliases of one function. They are spelt out as they are met, so linking never sees them. */
export class LocalAliases {
  /** Most functions have none. */
  private latest: Map<string, {type: string; condition?: string}> | undefined = undefined;

  get names(): string[] {
    return this.latest ? [...this.latest.keys()] : [];
  }

  get isEmpty(): boolean {
    return !this.latest;
  }

  has(name: string): boolean {
    return !!this.latest?.has(name);
  }

  define(name: string, type: string, condition: string | undefined): void {
    const alias = {type: this.spellOut(type, condition), condition};
    (this.latest ??= new Map()).set(name, alias);
  }

  /** An alias from another `#if` branch could be any type here, which is how linking reads a `decltype`. */
  spellOut(text: string, condition: string | undefined): string {
    if (this.isEmpty) return text;
    return text.replace(/(?<!::|[.\w])\w+/g, (name) => {
      const alias = this.latest!.get(name);
      return !alias
        ? name
        : implies(condition, alias.condition) && alias.type.length < MAX_TYPE_LENGTH
          ? alias.type
          : `decltype(${name})`;
    });
  }
}

import type {Body, Declaration, Mentions} from '../parse/facts.js';
import {unpackBody} from '../parse/packing.js';
import {noFindings} from './findings.js';
import type {Entity, Target, Unit} from './program.js';

const EMPTY = {body: undefined, mentions: undefined};

/** The parts of an entity that are made when they are first asked for. After an edit, most never are. */
abstract class OnDemand {
  abstract packedBody?: string;
  abstract unpacked: Pick<Declaration, 'body' | 'mentions'>;
  abstract resolved?: Target[];

  private unpack(): OnDemand['unpacked'] {
    if (this.packedBody !== undefined) [this.unpacked, this.packedBody] = [unpackBody(this.packedBody), undefined];
    return this.unpacked;
  }

  get body(): Body | undefined {
    return this.unpack().body;
  }

  get mentions(): Mentions | undefined {
    return this.unpack().mentions;
  }

  get targets(): Target[] | undefined {
    if (this.resolved || !this.body) return this.resolved;
    // One call's arguments ask for the targets of others, so the list is in place before it is full.
    const targets: Target[] = (this.resolved = []);
    const entity = this as unknown as Entity;
    this.body.calls.forEach((call, i) => (targets[i] ??= entity.unit.resolver!.resolveCall(call, entity)));
    return targets;
  }
}

export function unpackBodyOf(entity: Entity): void {
  void entity.body;
}

/**
 * Every field is written out, so that all entities share one hidden class. JSON gives declarations hundreds, and
 * linking then takes twice as long.
 */
export function toEntity(from: Declaration, unit: Unit): Entity {
  const separator = unit.dialect.language === 'python' ? '.' : '::';
  const entity = {
    kind: from.kind,
    name: from.name,
    scope: from.scope,
    qualifier: from.qualifier,
    parent: from.parent,
    line: from.line,
    lines: from.lines,
    at: from.at,
    docAt: from.docAt,
    doc: from.doc,
    silenced: from.silenced,
    condition: from.condition,
    isDeclaration: from.isDeclaration,
    isInternal: from.isInternal,
    isExternC: from.isExternC,
    isHidden: from.isHidden,
    isMacroMade: from.isMacroMade,
    isInline: from.isInline,
    aliases: from.aliases,
    visibility: from.visibility,
    memberGroup: from.memberGroup,
    template: from.template,
    templateParams: from.templateParams,
    specializes: from.specializes,
    head: from.head,
    tail: from.tail,
    type: from.type,
    role: from.role,
    params: from.params,
    launchBounds: from.launchBounds,
    bases: from.bases,
    init: from.init,
    isConstant: from.isConstant,
    space: from.space,
    decorators: from.decorators,
    outer: from.outer,
    bodyHash: from.bodyHash,
    shapeHash: from.shapeHash,
    packedBody: from.packedBody,
    unpacked: (from.body ?? from.mentions) ? {body: from.body, mentions: from.mentions} : EMPTY,
    resolved: undefined,
    findings: from.kind === 'function' && (from.body ?? from.packedBody) ? noFindings() : undefined,
    unit,
    dialect: unit.dialect,
    qualified: from.scope ? from.scope + separator + from.name : from.name,
    owner: undefined,
    members: undefined,
    definitions: undefined,
    declarations: undefined,
    launchNote: undefined,
    mayBeDevice: undefined,
    tuning: undefined,
    url: undefined,
    id: '',
    anchor: '',
  } satisfies Record<Exclude<keyof (Entity & OnDemand), 'body' | 'mentions' | 'targets'>, unknown>;
  return Object.setPrototypeOf(entity, OnDemand.prototype) as Entity;
}

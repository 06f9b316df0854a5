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
 * linking then takes twice as long. The fields that are read most come first, to share the processor's cache lines.
 */
export function toEntity(from: Declaration, unit: Unit): Entity {
  const separator = unit.dialect.language === 'python' ? '.' : '::';
  const entity = {
    kind: from.kind,
    name: from.name,
    findings: from.kind === 'function' && (from.body ?? from.packedBody) ? noFindings() : undefined,
    definitions: undefined,
    isDeclaration: from.isDeclaration,
    qualifier: from.qualifier,
    owner: undefined,
    isInline: from.isInline,
    role: from.role,
    scope: from.scope,
    qualified: from.scope ? from.scope + separator + from.name : from.name,
    unit,
    doc: from.doc,
    launchNote: undefined,
    id: '',
    anchor: '',
    url: undefined,
    packedBody: from.packedBody,
    unpacked: (from.body ?? from.mentions) ? {body: from.body, mentions: from.mentions} : EMPTY,
    resolved: undefined,
    params: from.params,
    parent: from.parent,
    line: from.line,
    lines: from.lines,
    at: from.at,
    docAt: from.docAt,
    silenced: from.silenced,
    condition: from.condition,
    isInternal: from.isInternal,
    isExternC: from.isExternC,
    isHidden: from.isHidden,
    isMacroMade: from.isMacroMade,
    aliases: from.aliases,
    visibility: from.visibility,
    memberGroup: from.memberGroup,
    template: from.template,
    templateParams: from.templateParams,
    specializes: from.specializes,
    head: from.head,
    tail: from.tail,
    type: from.type,
    launchBounds: from.launchBounds,
    bases: from.bases,
    init: from.init,
    isConstant: from.isConstant,
    space: from.space,
    decorators: from.decorators,
    outer: from.outer,
    bodyHash: from.bodyHash,
    shapeHash: from.shapeHash,
    dialect: unit.dialect,
    members: undefined,
    declarations: undefined,
    mayBeDevice: undefined,
    tuning: undefined,
  } satisfies Record<Exclude<keyof (Entity & OnDemand), 'body' | 'mentions' | 'targets'>, unknown>;
  return Object.setPrototypeOf(entity, OnDemand.prototype) as Entity;
}

import type {RefFile, RefSymbol} from '../model/reference.js';
import {toLinkList, type PageContext} from './context.js';
import type {LinkList} from './props.js';

export function toClassRelations(
  type: RefSymbol,
  here: RefFile | undefined,
  context: PageContext,
): [string, LinkList][] {
  const {index, classes} = context;
  const list = (symbols: RefSymbol[] = []): LinkList => context.linksTo(symbols, index.fileOf(type), here);
  const kin = classes.familyOf(type).filter(({specializes}) => !specializes !== !type.specializes);
  const isEntered = context.landmarks.entryPoints.some(({symbol}) => symbol === type);
  const bases = (type.bases ?? []).map(({text, symbol}) => ({
    text,
    href:
      symbol === undefined ? context.outside.get(text.replace(/<.*/, '')) : context.hrefOf(index.symbol(symbol), here),
  }));
  return [
    // The list of what an entry point's methods run has its kernels already.
    ['Kernels', list(isEntered ? [] : index.symbolsAt(type.members).filter(({kernel}) => kernel))],
    // The signature has them all, with links to the project's own.
    ['Bases', {links: bases.some(({href}, i) => href && type.bases![i]!.symbol === undefined) ? bases : []}],
    ['Derived classes', list(classes.derived.get(type))],
    ...classes.inheritedBy(type).map(([base, members]): [string, LinkList] => [
      `Inherited from ${base.name}`,
      toLinkList(
        members.map((member) => ({text: member.name, href: context.hrefOf(member, here)})),
        20,
      ),
    ]),
    [type.specializes ? 'Specialization of' : 'Specializations', list(kin)],
    ['Related', list(classes.related.get(type))],
  ];
}

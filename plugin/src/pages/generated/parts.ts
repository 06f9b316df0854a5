import type {Analysis} from '../../analyze/index.js';
import {parseType} from '../../link/cpp/type-text.js';
import type {Entity} from '../../link/program.js';
import {spaceOfType} from '../../dialects/dialect.js';

/** The largest block of the usual shape for its axes that the kernel's launch bounds allow. */
export function blockFor(kernel: Entity, analysis: Analysis): number[] {
  const axes = analysis.axesOf(kernel) ?? ['x'];
  const block = axes.includes('z') ? [8, 8, 4] : axes.includes('y') ? [16, 16] : [axes.length > 0 ? 256 : 1];
  if (kernel.dialect.attributes?.reqd_work_group_size && /^[\d, ]+$/.test(kernel.launchBounds ?? ''))
    return kernel.launchBounds!.split(',').map(Number);
  const written = /^[\w:]+(?=,|$)/.exec(kernel.launchBounds ?? '')?.[0];
  const bound =
    written && (Number(written) || analysis.evaluator.numberOf({expr: {op: 'name', name: written}}, kernel));
  while (bound && block.reduce((a, b) => a * b) > bound) block[block.indexOf(Math.max(...block))]! /= 2;
  return block;
}

/** A name for the example's own use that no parameter has. */
export function freeName(wanted: string, kernel: Entity): string {
  return [...kernel.params!, ...(kernel.templateParams ?? [])].some(({name}) => name === wanted) ||
    kernel.name === wanted
    ? freeName(`${wanted}_`, kernel)
    : wanted;
}

export interface ExampleParam {
  name: string;
  /** Its type as the host writes it. */
  plain: string;
  element: string;
  isArray: boolean;
  /** It points into memory that the launch sets aside for each block. */
  isShared: boolean;
  isRead: boolean;
  isWritten: boolean;
  /** As written, with its attributes. */
  text: string;
}

/** A C++ kernel's parameters, from the host's side. */
export function describeParams(kernel: Entity, analysis: Analysis): ExampleParam[] {
  return kernel
    .params!.filter((param) => !param.isVariadic)
    .map(({name, type = 'int', text = ''}, i) => {
      const {pointers, isConst} = parseType(type);
      const plain = type
        .replace(/\w+/g, (word) =>
          /^(const|volatile|(__)?restrict(__)?)$/.test(word) || kernel.dialect.qualifiers?.[word] === 'type'
            ? ''
            : word,
        )
        .replace(/\[\w*\]/, '*')
        .replace(/[\s&]+/g, ' ')
        .trim();
      const access = analysis.accessOf(kernel, i);
      const isShared = spaceOfType(kernel.dialect, type) === 'shared';
      return {
        name: name || `arg${i}`,
        plain,
        element: plain.replace(/\s*\*$/, '').replace(/^void$/, 'char'),
        isArray: pointers === 1 && plain.endsWith('*') && !isShared,
        isShared,
        isRead: access !== 'write' && access !== 'unused',
        isWritten: !isConst && access !== 'read' && access !== 'unused',
        text,
      };
    });
}

export function declareScalar({name, plain}: ExampleParam): string {
  const isInteger =
    /\b((cl_)?u?(int\d*(_t)?|long|short)|unsigned|size_t)\b/.test(plain) && !/[*<(]|int[2-4]$/.test(plain);
  const value =
    plain === 'bool' ? ' = false' : /^(cl_)?(float|double)$/.test(plain) ? ' = 1' : isInteger ? ' = 16' : '{}';
  return `${plain.includes('(') ? `std::add_const_t<${plain}>` : plain} ${name}${value};`;
}

export function joinSections(sections: string[][]): string {
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

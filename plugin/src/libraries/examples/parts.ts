import type {TypeRef} from '../../facts/expressions.js';
import {isArray, namedType, nameOfType, outlineOf} from '../../facts/types.js';
import type {ExampleKernel} from '../../meaning/example.js';

/** The largest block of the usual shape for its axes that the kernel's launch bounds allow. */
export function blockFor(kernel: ExampleKernel): number[] {
  const {axes = ['x'], exactBlock, maxThreads: bound} = kernel;
  if (exactBlock) return exactBlock;
  const block = axes.includes('z') ? [8, 8, 4] : axes.includes('y') ? [16, 16] : [axes.length > 0 ? 256 : 1];
  while (bound && block.reduce((a, b) => a * b) > bound) block[block.indexOf(Math.max(...block))]! /= 2;
  return block;
}

/** A name for the example's own use that no parameter has. */
export function freeName(wanted: string, kernel: ExampleKernel): string {
  return [...kernel.params, ...(kernel.templateParams ?? [])].some(({name}) => name === wanted) ||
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
  isFunction: boolean;
  /** The name of its type, if it is passed by value. */
  valueType?: string;
  /** It points into memory that the launch sets aside for each block. */
  isShared: boolean;
  isRead: boolean;
  isWritten: boolean;
  /** As written, with its attributes. */
  text: string;
}

/** A parameter's type as the host writes it: with no qualifier or reference, and with a pointer for an array. */
function spellForHost(type: TypeRef): string {
  const {base, pointers} = outlineOf(type);
  return base.kind === 'function' || (pointers > 1 && isArray(type)) ? type.text : base.text + '*'.repeat(pointers);
}

/** A C++ kernel's parameters, from the host's side. */
export function describeParams(kernel: ExampleKernel): ExampleParam[] {
  return kernel.params
    .filter((param) => !param.isVariadic)
    .map(({name, type = namedType('int'), text = '', access, space}, i) => {
      const {base, pointers, isConst} = outlineOf(type);
      const isShared = space === 'shared';
      return {
        name: name || `arg${i}`,
        plain: spellForHost(type),
        element: pointers === 1 && base.text === 'void' ? 'char' : base.text + '*'.repeat(Math.max(0, pointers - 1)),
        isArray: pointers === 1 && base.kind !== 'function' && !isShared,
        valueType: pointers === 0 && base.kind === 'name' ? nameOfType(base) : undefined,
        isFunction: base.kind === 'function',
        isShared,
        isRead: access !== 'write' && access !== 'unused',
        isWritten: !isConst && access !== 'read' && access !== 'unused',
        text,
      };
    });
}

/** A first value for a number, by the name of its type. */
const FIRST_VALUES: [name: RegExp, value: string][] = [
  [/^bool$/, ' = false'],
  [/^(float|double)$/, ' = 1'],
  [/\b(u?(int(\d+_t)?|long|short)|unsigned|size_t)\b/, ' = 16'],
];

export function declareScalar({name, plain, valueType = '', isFunction}: ExampleParam): string {
  const value = FIRST_VALUES.find(([pattern]) => pattern.test(valueType))?.[1] ?? '{}';
  return `${isFunction ? `std::add_const_t<${plain}>` : plain} ${name}${value};`;
}

export function joinSections(sections: string[][]): string {
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

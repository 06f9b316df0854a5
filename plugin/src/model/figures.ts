import type {Figures} from './types.js';

/** The figures alone, in one order. */
export function figuresOf(row: Figures): Figures {
  const {
    registers,
    sharedBytes,
    stackBytes,
    spillStoreBytes,
    spillLoadBytes,
    barriers,
    scalarRegisters,
    spilledRegisters,
    wavesPerSimd,
  } = row;
  return {
    registers,
    sharedBytes,
    stackBytes,
    spillStoreBytes,
    spillLoadBytes,
    barriers,
    scalarRegisters,
    spilledRegisters,
    wavesPerSimd,
  };
}

const BYTES_PER_REGISTER = 4;

/** The bytes that each thread stores when it spills. Undefined if the log does not say. */
export function spillOf({spillStoreBytes, spilledRegisters}: Figures): number | undefined {
  return spillStoreBytes ?? (spilledRegisters === undefined ? undefined : spilledRegisters * BYTES_PER_REGISTER);
}

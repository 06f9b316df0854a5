import type * as z from 'zod';
import type {modelSchema} from './schema.js';

export const SCHEMA_VERSION = 1;

export const FEATURES = [
  'barrier',
  'atomic',
  'warp',
  'tensor-core',
  'async-copy',
  'cooperative-groups',
  'texture',
  'inline-asm',
  'dynamic-parallelism',
  'printf',
] as const;
export const LAUNCH_SETTINGS = ['grid', 'block', 'sharedMemory', 'stream'] as const;

export type Model = z.infer<typeof modelSchema>;
export type ModelDoc = NonNullable<ModelSymbol['doc']>;
export type ModelParam = NonNullable<ModelSymbol['params']>[number];
export type ModelSymbol = Model['symbols'][number];
export type ModelLaunch = Model['launches'][number];
export type Diagnostic = Model['diagnostics'][number];

export type DialectId = Model['files'][number]['dialect'];
export type SymbolKind = ModelSymbol['kind'];
export type Role = NonNullable<ModelSymbol['role']>;
export type Direction = NonNullable<ModelParam['direction']>;
export type Access = NonNullable<ModelParam['access']>;
export type Axis = NonNullable<ModelSymbol['axes']>[number];
export type Severity = Diagnostic['severity'];
export type Feature = (typeof FEATURES)[number];
export type LaunchSetting = (typeof LAUNCH_SETTINGS)[number];

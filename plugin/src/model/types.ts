import type * as z from 'zod';
import type {FACTS, FEATURES, LAUNCH_SETTINGS} from './constants.js';
import type {modelSchema} from './schema.js';

export type Model = z.infer<typeof modelSchema>;
export type ModelDoc = NonNullable<ModelSymbol['doc']>;
export type ModelParam = NonNullable<ModelSymbol['params']>[number];
export type ModelSymbol = Model['symbols'][number];
export type ModelInstance = NonNullable<Model['instances']>[number];
export type ModelResource = NonNullable<Model['resources']>[number];
export type ModelOccupancy = NonNullable<Model['occupancy']>[number];
/** What a compiler reports of one kernel. */
export type Figures = Omit<ModelResource, 'kernel' | 'instance' | 'arch'>;
export type ModelLaunch = Model['launches'][number];
export type ModelPiece = NonNullable<Model['pieces']>[number];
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
export type LanguageId = 'cpp' | 'python';

export const AXES: Axis[] = ['x', 'y', 'z'];

/** A dialect's own words. */
export interface Terms extends Partial<Record<LaunchSetting, string>> {
  /** The heading over its launches. */
  dimensions: string;
  /** What its launch bounds are called. */
  bounds?: string;
  /** What is said in place of the axes, where the code names none. */
  indexing?: string;
  /** What a kernel inside a function is called. */
  lambda?: string;
  /** What runs a kernel's body once. */
  thread: string;
  /** What the block setting counts, if not those. */
  blockUnit?: string;
  /** The memory that a block shares, and that which one thread has to itself. */
  shared: string;
  local: string;
  /** What its numbered axes are called. Without this they are x, y and z. */
  axis?: string;
}

/** A kernel's autotuning configurations. */
export type Tuning = NonNullable<ModelSymbol['tuning']>;

export type Fact = (typeof FACTS)[number];

import {SCHEMA_VERSION} from '../model/constants.js';
import {UsageError} from '../model/diagnostics.js';
import {upgradeModel, type LoadedModel} from '../model/migrations.js';
import {modelSchema} from '../model/schema.js';
import type {Model} from '../model/types.js';
import {readJsonFile} from './config.js';

export function readSavedModel(file: string): LoadedModel {
  const json = readJsonFile(file);
  const version = Number((json as Partial<Model> | null)?.schemaVersion);
  if (version > SCHEMA_VERSION)
    throw new UsageError(
      `${file} has schema version ${version}, and this warpdoc reads up to ${SCHEMA_VERSION}. Upgrade warpdoc.`,
    );
  const {data, error} = modelSchema.safeParse(json);
  if (data) return upgradeModel(data);
  const {path, message} = error.issues[0]!;
  throw new UsageError(`${file} is not a model (${[...path, message].join(': ')}). Save one with "warpdoc json".`);
}

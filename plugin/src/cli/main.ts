#!/usr/bin/env node
import path from 'node:path';
import {loadProject} from '../pipeline/project.js';
import {toModel} from '../pipeline/to-model.js';
import {loadOptions} from '../sources/config.js';
const folder = path.resolve(process.argv[3]!);
const project = await loadProject(folder, loadOptions(folder, {cache: false}), {
  onStage: (s) => console.error(s, Math.round(performance.now())),
});
process.stdout.write(JSON.stringify(toModel(project)));

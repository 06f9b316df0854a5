import type {Export} from './export.js';
import {inventory} from './inventory.js';
import {llms} from './llms.js';
import {tagFile} from './tag-file.js';

export const EXPORTS: Export[] = [inventory, tagFile, llms];

import {matchForms} from './forms.js';
import type {Recogniser} from './recogniser.js';

/** `ct.launch(stream, grid, kernel, (a, b))` */
export const cutileLaunch: Recogniser = {
  id: 'cutile',
  match: (call) => matchForms([{name: /^cuda\.tile\.launch$/, stream: 0, grid: 1, kernel: 2}], call),
};

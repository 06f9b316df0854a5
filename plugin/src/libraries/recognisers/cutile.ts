import {PYTHON} from '../../meaning/language-traits.js';
import {launching} from './forms.js';
import type {Recogniser} from './recogniser.js';

/** `ct.launch(stream, grid, kernel, (a, b))` */
export const cutileLaunch: Recogniser = {
  id: 'cutile',
  language: PYTHON,
  calls: [
    [/^cuda\.tile\.launch$/, launching({stream: 0, grid: 1, kernel: 2})],
    [/^\.replace_hints$/, ({object}) => object && {returns: object.value}],
  ],
};

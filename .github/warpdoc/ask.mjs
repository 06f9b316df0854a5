// Prints what a shell step needs to know of the version in TAG, which is empty for the latest one.
import {findPrevious, toVersionFolder} from './versions.mjs';

const {TAG = ''} = process.env;
const ANSWERS = {
  folder: () => toVersionFolder(TAG),
  previous: () => findPrevious(TAG, TAG ? `refs/tags/${TAG}` : 'HEAD'),
};
console.log(ANSWERS[process.argv[2]]());

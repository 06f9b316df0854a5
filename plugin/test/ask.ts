import {ReferenceIndex} from '../src/model/reference-index.js';
import {ask} from '../src/query/ask.js';
import {Questions} from '../src/query/questions.js';
import {projectOf} from './read';

/** Asks about some files as `warpdoc explain` does. A run is written `name<arguments> (backward) when …`. */
export async function askerOf(files) {
  const questions = new Questions(new ReferenceIndex((await projectOf(files)).reference));
  return (name, given = {}) => {
    const explanation = ask(questions, name, given);
    const json = explanation.toJson();
    const spell = (run) =>
      `${run.name}${run.arguments ? `<${run.arguments}>` : ''}${run.backward ? ' (backward)' : ''}${run.when ? ` when ${run.when}` : ''}`;
    return {
      json,
      runs: json.runs.map(spell),
      refused: json.refusals.filter(({certain}) => certain).map(({message}) => message),
      text: explanation.toText({depth: Infinity, needs: Infinity}),
    };
  };
}

import {fieldOf} from '../../meaning/parts.js';
import {operand, recordOf} from '../../meaning/values.js';
import {metal} from '../metal.js';
import {handleOf, launching, methodOf, passing} from './forms.js';
import type {Recogniser, Rule} from './recogniser.js';

// Read against metal-cpp for macOS 14.2.

const DIALECTS = [metal];
const NAMESPACE = /^MTL::/;

const lookUp: Rule = (call) => {
  const [first] = call.args;
  return {returns: first?.value.kind === 'record' ? fieldOf(first, 'function').value : handleOf(first, DIALECTS, call)};
};

const makePipeline: Rule = ({args: [first]}) =>
  first && {returns: first.value.kind === 'record' ? fieldOf(first, 'function').value : first.value};

/** A descriptor stands for the function that it is given. */
const fillDescriptor: Rule = (call) => {
  const {
    name,
    object,
    args: [first],
  } = call;
  if (!first || !/^\.setComputeFunction$|^MTL::(FunctionDescriptor::setName|.*setComputeFunction)$/.test(name))
    return undefined;
  const held = name.endsWith('Name') ? operand(handleOf(first, DIALECTS, call)) : first;
  const descriptor = recordOf([['function', held]], {type: {name: 'MTL::Descriptor', pointers: 0}});
  return {stores: [[object?.place, operand(descriptor)]]};
};

/** metal-cpp: a function is looked up by its name, becomes a pipeline, and is launched once an encoder is given that. */
export const metalHost: Recogniser = {
  id: 'metal',
  calls: [
    [/^NS::String::string$/, passing()],
    [/[.:]newFunction$/, methodOf(NAMESPACE, lookUp)],
    [/[.:]newComputePipelineState$/, methodOf(NAMESPACE, makePipeline)],
    [/[.:]set(ComputeFunction|Name)$/, fillDescriptor],
    [/[.:]setComputePipelineState$/, methodOf(NAMESPACE, launching({kernel: 0}))],
    [/^NS::(Transfer|Retain)Ptr$/, passing()],
  ],
  harmless: /^(MTL|NS)::/,
};

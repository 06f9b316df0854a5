import {fieldOf} from '../../meaning/parts.js';
import {operand, recordOf} from '../../meaning/values.js';
import {metal} from '../metal.js';
import {handleOf, launching, passing} from './forms.js';
import type {Recogniser} from './recogniser.js';

// Read against metal-cpp for macOS 14.2.

const DIALECTS = [metal];

/** metal-cpp: a function is looked up by its name, becomes a pipeline, and is launched once an encoder is given that. */
export const metalHost: Recogniser = {
  id: 'metal',
  calls: [
    [/^NS::String::string$/, passing()],
    [
      /[.:]newFunction$/,
      (call) => ({
        returns:
          call.args[0]?.value.kind === 'record'
            ? fieldOf(call.args[0], 'function').value
            : handleOf(call.args[0], DIALECTS, call),
      }),
    ],
    [
      /[.:]newComputePipelineState$/,
      ({args: [first]}) =>
        first && {returns: first.value.kind === 'record' ? fieldOf(first, 'function').value : first.value},
    ],
    // A descriptor stands for the function that it is given.
    [
      /[.:]set(ComputeFunction|Name)$/,
      (call) =>
        /^\.setComputeFunction$|^MTL::(FunctionDescriptor::setName|.*setComputeFunction)$/.test(call.name) &&
        call.args[0]
          ? {
              stores: [
                [
                  call.object?.place,
                  operand(
                    recordOf(
                      [
                        [
                          'function',
                          call.name.endsWith('Name') ? operand(handleOf(call.args[0], DIALECTS, call)) : call.args[0],
                        ],
                      ],
                      {type: {name: 'MTL::Descriptor', pointers: 0}},
                    ),
                  ),
                ],
              ],
            }
          : undefined,
    ],
    [/[.:]setComputePipelineState$/, launching({kernel: 0})],
    [/^NS::(Transfer|Retain)Ptr$/, passing()],
  ],
  harmless: /^(MTL|NS)::/,
};

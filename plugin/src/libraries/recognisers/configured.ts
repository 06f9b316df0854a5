import type {Recogniser} from './recogniser.js';

/** `kernel<<<grid, block>>>(x)`, and Python's `kernel[grid, block](x)`. The kernel's dialect says what each entry sets. */
export const configured: Recogniser = {
  id: 'configured',
  match(call) {
    const {config} = call;
    return (
      config && {
        kernel: [call.callee],
        args: call.args,
        settings: ({configOrder = [], configKeywords = {}}) =>
          Object.fromEntries([
            ...configOrder.slice(0, config.length).map((setting, i) => [setting, config[i]]),
            ...Object.entries(configKeywords).map(([setting, keyword]) => [setting, call.keyword(keyword)]),
          ]),
      }
    );
  },
};

import {PYTHON} from '../../meaning/language-traits.js';
import type {Recogniser, Rule} from './recogniser.js';

/** Each package's label, and the modules whose functions launch its kernels. */
const PACKAGES: [label: string, modules: RegExp][] = [
  ['FlashAttention', /flash_attn(\.flash_attn_interface|\.layers\.rotary|\.cute)?|flash_attn_interface/],
  ['FlashInfer', /flashinfer(\.(activation|decode|gemm|norm|prefill|rope|sampling))?/],
  ['xFormers', /xformers\.ops/],
  ['Flash Linear Attention', /fla\.ops(\.\w+)*/],
  ['causal-conv1d', /causal_conv1d(\.causal_conv1d_interface)?/],
  ['Mamba', /mamba_ssm\.ops(\.\w+)+/],
  ['DeepGEMM', /deep_gemm/],
  ['SageAttention', /sageattention/],
];

/** A class, a private name, and a function that only asks or prepares launch nothing. */
const FUNCTION = /(?!(get|set|is|has|prepare|ceil)_)[a-z]\w*/;

/** Python packages of GPU kernels that a project calls and does not hold: `flash_attn_func(q, k, v)`. */
export const kernelPackages: Recogniser = {
  id: 'kernel-packages',
  language: PYTHON,
  isGeneral: true,
  calls: PACKAGES.map(([library, modules]): [RegExp, Rule] => [
    new RegExp(`^(${modules.source})\\.${FUNCTION.source}$`),
    ({isInProject}) => (isInProject ? undefined : {library}),
  ]),
};

/** Kernel languages that are not read, by their extensions. */
export const UNREAD: {label: string; extension: RegExp}[] = [
  {label: 'GLSL', extension: /\.comp$/i},
  {label: 'WGSL', extension: /\.wgsl$/i},
  {label: 'CUDA Fortran', extension: /\.cuf$/i},
];

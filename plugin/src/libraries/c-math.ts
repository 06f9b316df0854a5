/** The math functions that take and give only values: C's, and those that CUDA adds. */
export const MATH =
  /^((std|cuda::std)::)?(a?(sin|cos|tan)h?|(sin|cos)pi|atan2|exp(2|10|m1)?|log(2|10|1p)?|i?logb|scalbl?n|r?sqrt|r?cbrt|pow|erfc?(inv)?|erfcx|normcdf(inv)?|r?norm[34]d|[jy][01n]|cyl_bessel_i[01]|[lt]gamma|r?hypot|(f|ll?)?abs|f?min|f?max|fdim|fmod|remainder|nextafter|fma|floor|ceil|trunc|l{0,2}(round|rint)|nearbyint|copysign|ldexp|is(nan|inf|finite)|signbit|clamp|(u|ll|ull)(min|max)|cuC(add|sub|mul|div|abs|onj|fma|real|imag|omplex\w+)|h2?((exp|log)(2|10)?|r?sqrt|rcp|sin|cos|tanh(_approx)?|ceil|floor|rint|trunc))f?$/;

/** The same functions, with these namespaces in place of `std`. */
export function mathIn(namespace: string): RegExp {
  return new RegExp(MATH.source.replace('std|', `${namespace}|`));
}

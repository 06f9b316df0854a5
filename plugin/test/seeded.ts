/** Settings for fast-check that give the same cases each time. */
export const seeded = (numRuns) => ({seed: 2026, numRuns});

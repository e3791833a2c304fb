export const levels = ['error', 'warning', 'note'] as const;
export type Level = (typeof levels)[number];

/** Whether `level` is as severe as `threshold`, or more. */
export const reaches = (level: Level, threshold: Level): boolean => levels.indexOf(level) <= levels.indexOf(threshold);

export const lower = (a: Level, b: Level): Level => (reaches(a, b) ? b : a);

/** Sorts the most severe first. */
export const bySeverity = (a: { level: Level }, b: { level: Level }): number =>
  levels.indexOf(a.level) - levels.indexOf(b.level);

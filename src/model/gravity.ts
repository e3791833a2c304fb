import type { Consequence } from './diff.ts';

/** A reviewer must not miss it. */
export const isGrave = ({ kind, losesData }: Consequence): boolean => kind === 'refused' || losesData === true;

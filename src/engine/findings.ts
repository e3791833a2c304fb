export type { FindingRecord as Settled } from './findings/record.ts';

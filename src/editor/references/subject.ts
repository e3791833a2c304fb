import type { Origin } from '../../model/origin.ts';
import type { Completion, View } from '../assistant.ts';
import type { Written } from '../fields/written.ts';
import type { Spot } from './spots.ts';

export interface Question {
  readonly view: View;
  readonly written: Written;
  readonly spots: readonly Spot[];
}

/** `replaces` is the whole word unless it is given. */
export type Offer = Pick<Completion, 'label' | 'kind' | 'detail'> & Partial<Pick<Completion, 'text' | 'replaces'>>;

/** What a word refers to, and what else could stand there. */
export interface Subject {
  targets(): readonly Origin[];
  /** `typed` is the part of the word before the cursor. */
  offers(typed: string): readonly Offer[];
}

/** `undefined` if the word is no reference of the kind that it knows. */
export type Recogniser = (question: Question) => Subject | undefined;

import { toJson } from '../escape.ts';
import { markdown } from './markdown.ts';
import { text } from './text.ts';
import type { DiffFormat } from './words.ts';

const json: DiffFormat = (diff, { version }) => toJson({ version, ...diff });

export const diffFormats = { text, markdown, json };

import { memoizeText } from '../base/collections.ts';

const SECONDS: Record<string, number> = { ns: 1e-9, us: 1e-6, µs: 1e-6, μs: 1e-6, ms: 1e-3, s: 1, m: 60, h: 3600 };
const PART = /(\d+\.?\d*|\.\d+)(ns|us|µs|μs|ms|s|m|h)/g;

/** The seconds in a Go duration such as `1h30m`, or `undefined` if Go would refuse it. */
export const parseDuration = (text: string | undefined): number | undefined => (text ? secondsIn(text) : undefined);

const secondsIn = memoizeText((text) => {
  const unsigned = text.replace(/^[-+]/, '');
  if (unsigned === '0') return 0;
  if (!unsigned || unsigned.replace(PART, '')) return undefined;
  let total = 0;
  for (const [, amount, unit = 's'] of unsigned.matchAll(PART)) total += Number(amount) * (SECONDS[unit] ?? 0);
  return text.startsWith('-') ? -total : total;
});

export function formatDuration(seconds: number): string {
  const parts = { h: Math.floor(seconds / 3600), m: Math.floor((seconds % 3600) / 60), s: seconds % 60 };
  const written = Object.entries(parts).map(([unit, amount]) => (amount ? `${amount}${unit}` : ''));
  return written.join('') || '0s';
}

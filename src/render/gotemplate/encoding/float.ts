/** Go's `strconv.FormatFloat(value, 'g', -1, 64)`, for a finite value. */
export function shortestFloat(value: number): string {
  if (value === 0) return Object.is(value, -0) ? '-0' : '0';
  const size = Math.abs(value);
  return size >= 1e-4 && size < 1e6 ? String(value) : value.toExponential().replace(/(?<=e.)\d$/, '0$&');
}

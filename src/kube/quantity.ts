const DECIMAL: Readonly<Record<string, number>> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };
const QUANTITY = /^([-+]?(?:\d+(?:\.\d*)?|\.\d+))(?:([KMGTPE])i|([numkMGTPE])|[eE]([-+]?\d+))?$/;

/** The amount of a Kubernetes quantity such as `1Gi`, `500m` or `0.5`. */
export function parseQuantity(text: string | undefined): number | undefined {
  const [, digits, binary, decimal = '', exponent] = QUANTITY.exec(text?.trim() ?? '') ?? [];
  if (digits === undefined) return undefined;
  if (binary) return Number(digits) * 1024 ** ('KMGTPE'.indexOf(binary) + 1);
  // Parsed as one number, so that `100m` and `0.1` round alike.
  return Number(`${digits}e${exponent ?? DECIMAL[decimal] ?? 0}`);
}

/** Fields that hold a port, or a number of pods, as either a number or a string. */
import type { Faults } from './faults.ts';
import { PERCENTAGE, PORT_NAME } from './formats.ts';
import type { TypedField } from './typed-field.ts';

export const MAX_PORT = 65_535;

/** After `ValidatePortNumOrName`. */
export function validatePort(faults: Faults, port: TypedField): void {
  faults.range(port, 1, MAX_PORT);
  faults.filledAs(port, PORT_NAME);
}

/** For a port whose 0 stands for none. */
export function validateOptionalPort(faults: Faults, port: TypedField): void {
  if (port.value !== 0) faults.range(port, 1, MAX_PORT);
}

/** A key that is the same for two ports that cannot both be bound. */
export function socketOf(number: TypedField): string | undefined {
  if (!number.number()) return undefined;
  return [number.value, number.sibling('protocol').text() || 'TCP', number.sibling('hostIP').text()].join();
}

/** The number in a value such as `3` or `25%`. */
export const amountOf = (share: TypedField): number | undefined =>
  share.number() ?? (PERCENTAGE.test(share.string() ?? '') ? Number.parseInt(share.string() ?? '', 10) : undefined);

/** After `ValidatePositiveIntOrPercent`. */
export function validateSurge(faults: Faults, share: TypedField): void {
  if (share.number() !== undefined) faults.notNegative(share);
  faults.filledAs(share, PERCENTAGE);
}

/** As `validateSurge`, and `IsNotMoreThan100Percent`. */
export function validateShare(faults: Faults, share: TypedField): void {
  validateSurge(faults, share);
  if (share.string() && (amountOf(share) ?? 0) > 100) faults.mustBe(share, 'at most 100%');
}

import type { Container, LifecycleHandler, Probe } from 'kubernetes-types/core/v1.js';
import type { Faults } from './faults.ts';
import type { Format } from './formats.ts';
import { MAX_PORT, validatePort } from './numbers.ts';
import type { TypedField } from './typed-field.ts';

export const PROBES = ['livenessProbe', 'readinessProbe', 'startupProbe'] as const;
const COUNTS = [
  'initialDelaySeconds',
  'timeoutSeconds',
  'periodSeconds',
  'successThreshold',
  'failureThreshold',
] as const;
const DEFAULT_GRACE_PERIOD = 30;

const HEADER_NAME: Format = {
  noun: "a header's name",
  advice: 'use only letters, digits and "-"',
  test: (text) => /^[a-z\d-]+$/i.test(text),
};

/** After `validateLivenessProbe`, `validateReadinessProbe` and `validateStartupProbe`. */
export function validateProbes(faults: Faults, container: TypedField<Container>): void {
  for (const key of PROBES) {
    const probe = container.at(key);
    if (!probe.present) continue;
    faults.exactlyOne(probe, ['httpGet', 'tcpSocket', 'exec', 'grpc']);
    validateActions(faults, probe);
    faults.range(probe.at('grpc', 'port'), 1, MAX_PORT);
    for (const count of COUNTS) faults.notNegative(probe.at(count));
    const [successes, grace] = [probe.at('successThreshold'), probe.at('terminationGracePeriodSeconds')];
    if (key === 'readinessProbe') faults.forbid(grace, 'on a readiness probe');
    else {
      faults.range(grace, 1);
      if ((successes.number() ?? 0) > 1) faults.mustBe(successes, '1');
    }
  }
}

/** After `validateLifecycle`. */
export function validateLifecycle(faults: Faults, container: TypedField<Container>, gracePeriod: TypedField): void {
  const lifecycle = container.at('lifecycle');
  if (!lifecycle.present) return;
  for (const handler of [lifecycle.at('postStart'), lifecycle.at('preStop')]) {
    faults.exactlyOne(handler, ['exec', 'httpGet', 'tcpSocket', 'sleep']);
    validateActions(faults, handler);
    const seconds = handler.at('sleep', 'seconds');
    const longest = gracePeriod.present ? gracePeriod.number() : DEFAULT_GRACE_PERIOD;
    faults.range(seconds, faults.since('1.33') ? 0 : 1);
    if (longest !== undefined && (seconds.number() ?? 0) > Math.max(longest, 1))
      faults.mustBe(seconds, `at most the pod's terminationGracePeriodSeconds, ${longest}`, gracePeriod);
  }
}

function validateActions(
  faults: Faults,
  handler: TypedField<Pick<Probe & LifecycleHandler, 'exec' | 'httpGet' | 'tcpSocket'>>,
) {
  const [exec, request] = [handler.at('exec'), handler.at('httpGet')];
  if (exec.present) faults.require(exec.at('command'));
  validatePort(faults, request.at('port'));
  validatePort(faults, handler.at('tcpSocket', 'port'));
  for (const header of request.at('httpHeaders').items()) {
    faults.require(header.at('name'));
    faults.format(header.at('name'), HEADER_NAME);
  }
}

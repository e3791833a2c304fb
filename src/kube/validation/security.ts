import type { PodSecurityContext, SecurityContext } from 'kubernetes-types/core/v1.js';
import type { Faults } from './faults.ts';
import { type Format, RELATIVE_PATH } from './formats.ts';
import type { TypedField } from './typed-field.ts';

const MAX_ID = 2 ** 31 - 1;

const SYSCTL: Format = {
  noun: "a sysctl's name",
  advice: 'use lower-case words joined by "." or "/", as in net.core.somaxconn',
  test: (text) =>
    text.length <= 253 &&
    text.split(/[./]/).every((word) => /^[a-z\d]([\w-]*[a-z\d])?$/.test(word) && !/[A-Z]/.test(word)),
};

/** After `validatePodSpecSecurityContext`. */
export function validatePodSecurity(faults: Faults, context: TypedField<PodSecurityContext>): void {
  if (!context.present) return;
  validateShared(faults, context);
  for (const id of [context.at('fsGroup'), ...context.at('supplementalGroups').items()]) faults.range(id, 0, MAX_ID);
  faults.filled(context.at('fsGroupChangePolicy'));
  const names = context
    .at('sysctls')
    .items()
    .map((sysctl) => sysctl.at('name'));
  for (const name of names) faults.filledAs(name, SYSCTL);
  faults.unique(names);
}

/** After `ValidateSecurityContext`. */
export function validateContainerSecurity(faults: Faults, context: TypedField<SecurityContext>): void {
  if (!context.present) return;
  validateShared(faults, context);
  const [escalation, privileged] = [context.at('allowPrivilegeEscalation'), context.at('privileged')];
  if (escalation.value !== false) return;
  // Only this spelling is refused: SYS_ADMIN passes.
  const admin = context
    .at('capabilities', 'add')
    .items()
    .find(({ value }) => value === 'CAP_SYS_ADMIN');
  if (privileged.value === true) faults.mustBe(escalation, 'true in a privileged container', privileged);
  else if (admin) faults.mustBe(escalation, 'true with CAP_SYS_ADMIN', admin);
}

function validateShared(
  faults: Faults,
  context: TypedField<Pick<SecurityContext, 'runAsUser' | 'runAsGroup' | 'seccompProfile' | 'appArmorProfile'>>,
): void {
  faults.range(context.at('runAsUser'), 0, MAX_ID);
  faults.range(context.at('runAsGroup'), 0, MAX_ID);
  faults.format(context.at('seccompProfile').at('localhostProfile'), RELATIVE_PATH);
  for (const profile of [context.at('seccompProfile'), context.at('appArmorProfile')]) {
    const [type, file] = [profile.at('type'), profile.at('localhostProfile')];
    faults.filled(type);
    if (type.value === 'Localhost' && !file.present) faults.require(file, 'type Localhost', type);
    else if (type.value !== 'Localhost' && type.isSet) faults.forbid(file, 'unless type is Localhost', type);
  }
}

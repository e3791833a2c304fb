/** The syntax of names, after the functions of `k8s.io/apimachinery/pkg/util/validation`. */

/** The greatest length of a DNS label and of a label's value. A Job's name becomes such a value on its pods. */
export const MAX_LABEL = 63;
export const MAX_NAME = 253;

/** Follows `IsDNS1123Subdomain`, but leaves the length to the caller, since the limit depends on what is named. */
export const isDnsSubdomain = (name: string): boolean =>
  /^[a-z0-9.-]+$/.test(name) && !/^[.-]|[.-]$|\.[.-]|-\./.test(name);

/** Follows `IsValidLabelValue`, but leaves the length to the caller. */
export const isLabelValue = (text: string): boolean => /^[\w.-]*$/.test(text) && !/^[_.-]|[_.-]$/.test(text);

/** Whether this can be the key of a label, such as `example.com/tier`. Follows `IsQualifiedName`. */
export function isQualifiedName(text: string): boolean {
  const slash = text.indexOf('/');
  const name = text.slice(slash + 1);
  const hasValidPrefix = slash < 0 || (slash <= MAX_NAME && isDnsSubdomain(text.slice(0, slash)));
  return hasValidPrefix && name !== '' && name.length <= MAX_LABEL && isLabelValue(name);
}

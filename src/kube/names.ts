/** Of a DNS label and of a label's value. A Job's name becomes such a value on its pods. */
export const MAX_LABEL = 63;
export const MAX_NAME = 253;

/** By its characters. The greatest length depends on the kind. */
export const isDnsSubdomain = (name: string): boolean =>
  /^[a-z0-9.-]+$/.test(name) && !/^[.-]|[.-]$|\.[.-]|-\./.test(name);

/** By its characters, whatever its length. */
export const isLabelValue = (text: string): boolean => /^[\w.-]*$/.test(text) && !/^[_.-]|[_.-]$/.test(text);

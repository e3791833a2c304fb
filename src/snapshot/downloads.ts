import type { Address, Download } from '../model/address.ts';

/**
 * The repositories, artifacts and files that have been downloaded. Builds are synchronous, so asking never waits:
 * what is missing is `needed`, and the workspace builds again once it has come.
 */
export interface Downloads {
  /** It grows whenever an answer changes. */
  readonly version: number;
  /** The same object for as long as the answer stands. */
  get(address: Address): Download;
}

export const NEEDED: Download = { is: 'needed' };

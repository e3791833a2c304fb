/** What a deployer does about a change. */
export interface Consequence {
  readonly kind:
    | 'restarts'
    | 'no-restart'
    | 'reruns'
    | 'recreated'
    | 'pruned'
    | 'left-behind'
    | 'refused'
    | 'held'
    | 'adopted';
  /** One sentence. */
  readonly text: string;
  readonly losesData?: boolean | undefined;
}

/** Why a download gave nothing. */
export class Miss {
  /**
   * `absent`: the server answered, and certainly has no such thing. `failed`: a refusal, an outage, a limit, a host that
   * is not allowed, or a fault of this machine.
   */
  readonly is: 'absent' | 'failed';
  /** A clause, with no login or token in it. */
  readonly cause: string;
  /** The server said that it is absent to someone who had logged in. */
  readonly wasLoggedIn: boolean;

  constructor(is: Miss['is'], cause: string, wasLoggedIn = false) {
    this.wasLoggedIn = wasLoggedIn;
    this.is = is;
    this.cause = cause;
  }
}

/** The server has nothing under that name, whatever the version. */
export class UnknownName extends Miss {
  constructor(cause: string) {
    super('absent', cause);
  }
}

export const failed = (cause: string): Miss => new Miss('failed', cause);

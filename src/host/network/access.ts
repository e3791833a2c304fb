import { UsageError } from '../errors.ts';

/** The user's leave to open connections. Only the command line and the environment give it, never the repository. */
export interface NetworkAccess {
  /** There is a list of hosts. */
  readonly isLimited: boolean;
  /** Why this address may not be contacted, as a clause, or `undefined` if it may. */
  refusalOf(url: URL): string | undefined;
}

interface NetworkOptions {
  readonly fetch?: boolean | undefined;
  readonly fetchHosts?: readonly string[] | undefined;
}

const HOST_PATTERN = /^(\*\.)?([^\s/\\:@*?#[\]]+|\[[\da-f:.]+\])(?::(\d{1,5}))?$/i;
const DEFAULT_PORTS: Readonly<Record<string, number>> = { 'http:': 80, 'https:': 443, 'ssh:': 22, 'git:': 9418 };

/** `undefined` if the network is off. */
export function networkAccess(options: NetworkOptions, env: NodeJS.ProcessEnv): NetworkAccess | undefined {
  if (!(options.fetch ?? isSwitchedOn(env.SYNCLINT_FETCH))) {
    if (options.fetchHosts && options.fetch === undefined)
      throw new UsageError('--fetch-hosts only limits downloads; add --fetch to allow them');
    return undefined;
  }
  const lists = Object.entries({
    '--fetch-hosts': options.fetchHosts,
    SYNCLINT_FETCH_HOSTS: env.SYNCLINT_FETCH_HOSTS ? hostsIn(env.SYNCLINT_FETCH_HOSTS) : undefined,
  }).flatMap(([name, hosts]) => (hosts ? [{ name, tests: hosts.map((host) => hostTest(name, host)) }] : []));
  return {
    isLimited: lists.length > 0,
    refusalOf(url) {
      const list = lists.find(({ tests }) => !tests.some((allows) => allows(url)));
      return list && `${url.host} is not among the hosts of ${list.name}`;
    },
  };
}

/** The entries of a list such as `a,b,*.c`. */
export const hostsIn = (list: string): string[] => list.split(/[\s,]+/).filter(Boolean);

export const isLoopback = ({ hostname }: URL): boolean => /^(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])$/.test(hostname);

function isSwitchedOn(value = ''): boolean {
  if (/^(?:1|true)$/i.test(value)) return true;
  if (/^(?:0|false|)$/i.test(value)) return false;
  throw new UsageError(`SYNCLINT_FETCH must be 1 or 0, not "${value}"`);
}

function hostTest(list: string, pattern: string): (url: URL) => boolean {
  const [, wildcard, written = '', port] = HOST_PATTERN.exec(pattern) ?? [];
  // The parser spells a name as it does in the addresses that are tested: in lower case and in ASCII.
  const name = URL.parse(`http://${written}`)?.hostname;
  if (!name) {
    const shown = pattern.replace(/[^/]*@/, '');
    throw new UsageError(`${list} takes hosts such as ghcr.io, *.example.com or localhost:5000, not "${shown}"`);
  }
  return (url) => {
    const hostname = url.hostname.toLowerCase();
    const isNamed = wildcard ? hostname.endsWith(`.${name}`) : hostname === name;
    return isNamed && (!port || Number(port) === Number(url.port || DEFAULT_PORTS[url.protocol]));
  };
}

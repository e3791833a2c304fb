/** A repository on a Git server. All its parts are safe to write into YAML and a shell, and none is a credential. */
export interface Remote {
  /** `https://github.com/acme/fleet`. */
  readonly url: string;
  readonly host: string;
  /** `acme/fleet`. */
  readonly path: string;
}

/** An SSH address is taken to be served over HTTPS too. A directory, or an alias of the user's SSH, is no remote. */
export function parseRemote(address: string): Remote | undefined {
  const url = URL.parse(address.trim().replace(/^(?:[^@/]+@)?([\w.-]+):(?!\/\/)/, 'ssh://$1/'));
  if (!url) return undefined;
  const isWeb = /^https?:$/.test(url.protocol);
  const path = url.pathname.replace(/^\/+|(\.git)?\/*$/g, '');
  const isReachable = isWeb || (/^(ssh|git):$/.test(url.protocol) && url.hostname.includes('.'));
  if (!isReachable || !/^[\w.-]+$/.test(url.hostname) || !/^[\w.~-]+(\/[\w.~-]+)*$/.test(path)) return undefined;
  return { url: `${isWeb ? url.origin : `https://${url.hostname}`}/${path}`, host: url.hostname.toLowerCase(), path };
}

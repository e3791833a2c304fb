import querystring from 'node:querystring';
import { Field } from '../../model/field.ts';
import { startOf } from '../../model/origin.ts';
import type { NetworkAccess } from './access.ts';
import { type Answer, type RequestOptions, statusOf } from './exchange.ts';
import { failed, Miss } from './miss.ts';
import { pacedExchange } from './pacing.ts';

const MAX_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];

/** The file at an `http` or `https` address. It rejects only when `signal` aborts. */
export async function download(
  network: NetworkAccess,
  url: string | URL,
  options: RequestOptions,
): Promise<Buffer | Miss> {
  const answer = await ask(network, url, options);
  if (answer instanceof Miss) return answer;
  if (answer.status === 200) return answer.body;
  return new Miss([404, 410].includes(answer.status) ? 'absent' : 'failed', statusOf(answer));
}

/** The answer at the end of the redirects, whatever its status. Every request passes here, and so the list of hosts. */
export async function ask(
  network: NetworkAccess,
  address: string | URL,
  options: RequestOptions,
): Promise<Answer | Miss> {
  const first = URL.parse(String(address));
  const credentialsFor = (url: URL) => {
    const given = options.credentialsFor?.(url);
    if (!first?.username || url.origin !== first.origin) return given;
    return {
      ...given,
      authorization: basic(querystring.unescape(first.username), querystring.unescape(first.password)),
    };
  };
  let url = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    if (!url || !/^https?:$/.test(url.protocol))
      return failed(`${redirects ? 'it redirects to what' : 'its address'} is not an http or https URL`);
    const refusal = network.refusalOf(url);
    if (refusal) return failed(refusal);
    const answer = await pacedExchange(network, url, { ...options, credentialsFor });
    if (answer instanceof Miss) return answer;
    const { location } = answer.headers;
    if (!REDIRECTS.includes(answer.status) || !location || options.form) return answer;
    url = URL.parse(location, url.href);
  }
  return failed(`it passes the limit of ${MAX_REDIRECTS} redirects`);
}

export const basic = (user: string, password: string): string =>
  `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;

/** A server's or a program's JSON, which may have any shape. */
export function jsonIn(text: Buffer | string): Field {
  try {
    return new Field(JSON.parse(String(text)), startOf('.'));
  } catch {
    return new Field(undefined, startOf('.'));
  }
}

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { request } from 'node:https';
import { pipeline } from 'node:stream';
import type { Access } from './api-server.ts';

/**
 * A way to the API server on which, once a Job is written, every read of Jobs waits for `release()`. It decides the
 * race between Helm's first look at a Job and the Job's end, which a slow network or a quick Job decides in real life.
 */
export async function slowLink({ server: target, token, certificate }: Access) {
  const ca = readFileSync(certificate);
  const gate = new EventTarget();
  const released = once(gate, 'release');
  let isWritten = false;
  const server = createServer(async (incoming, outgoing) => {
    const { method, url } = incoming;
    if (url.includes('/jobs') && method === 'GET' && isWritten) await released;
    isWritten ||= url.includes('/jobs') && (method === 'POST' || method === 'PATCH');
    const headers = { ...incoming.headers, authorization: `Bearer ${token}` };
    const onward = request(target + url, { method, headers, ca }, (response) => {
      outgoing.writeHead(response.statusCode, response.headers).flushHeaders();
      pipeline(response, outgoing, () => {});
    });
    onward.on('error', () => outgoing.destroy());
    incoming.pipe(onward);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const kubeconfig = JSON.stringify({
    clusters: [{ name: 'slow', cluster: { server: `http://127.0.0.1:${server.address().port}` } }],
    contexts: [{ name: 'slow', context: { cluster: 'slow' } }],
    'current-context': 'slow',
  });
  return { kubeconfig, release: () => gate.dispatchEvent(new Event('release')) };
}

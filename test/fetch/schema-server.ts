import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { onTestFinished } from 'vitest';

/** Serves `files` on loopback until the test ends. A number is a status, a string a page, and anything else is JSON. */
export async function startSchemaServer(files = {}, tls = undefined) {
  const requests = [];
  const answer = ({ url }, response) => {
    requests.push(url);
    const file = files[url.replace(/\?.*/, '')] ?? 404;
    if (typeof file === 'number') response.writeHead(file).end();
    else response.end(typeof file === 'string' ? file : JSON.stringify(file));
  };
  const server = tls ? createSecureServer(tls, answer) : createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`, files, requests };
}

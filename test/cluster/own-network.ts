import { once } from 'node:events';
import { connect, type Server } from 'node:net';
import { installed, LOOPBACK, type Servers } from './servers.ts';

/** Runs inside the new network. A listening socket stays in that network when it is handed to the parent. */
const listeners = (ports: number[]) => `
  const handOver = (port) => new Promise((done) => {
    const server = require('node:net').createServer().listen(port, '${LOOPBACK}', () => process.send(port, server, done));
  });
  Promise.all([${ports}].map(handOver)).then(() => process.once('message', () => process.exit()).send('all'));`;

/**
 * Runs a server that listens on every interface and has no flag to stop that. It gets a network namespace with only
 * loopback, so nothing can reach it, and it reaches nothing but `ports` of our own loopback.
 */
export function runInOwnNetwork(servers: Servers, name: string, command: string[], env, ports: number[]) {
  const script = '"$1" link set lo up && "$2" --eval "$3" && shift 3 && exec "$@"';
  const unshare = [installed('unshare'), '--map-root-user', '--net', '/bin/sh', '-c', script, 'sh'];
  const args = [installed('ip'), process.execPath, listeners(ports), ...command];
  const child = servers.run(name, [...unshare, ...args], { env, ipc: true });
  child.on('message', (port, server: Server) => {
    if (port === 'all') return void child.send('go');
    once(child, 'exit').then(() => server.close());
    server.on('connection', (inner) => {
      const outer = connect({ port: Number(port), host: LOOPBACK, noDelay: true });
      inner.setNoDelay().on('error', () => outer.destroy());
      outer.on('error', () => inner.destroy());
      inner.pipe(outer).pipe(inner);
    });
  });
}

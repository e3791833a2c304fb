// Preloaded into the language server, with --expose-gc. Each message asks for the megabytes that are still in use.
process.on('message', () => {
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  process.send((heapUsed + external) / 2 ** 20);
});

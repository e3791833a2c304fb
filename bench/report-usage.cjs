// Preloaded into synclint, to tell its own memory from that of the programs that it starts.
process.on('exit', () => {
  const { maxRSS } = process.resourceUsage();
  require('node:fs').writeSync(3, JSON.stringify({ memory: maxRSS / 1024 }));
});

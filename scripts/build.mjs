// Bundles the command and the library into dist/, with the rules' pages, the library's types and the licences.
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { builtSource } from './lib/built-source.mjs';
import { parsedJson, sharedCore } from './lib/bundle-plugins.mjs';
import { loadTypeScript } from './lib/load-typescript.mjs';
import { noticesOf } from './lib/notices.mjs';
import { readPage, ruleIds, withoutRelativeLinks } from './lib/pages.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
// The parser of Terraform looks for these beside the bundle.
const WASM = [
  'node_modules/web-tree-sitter/web-tree-sitter.wasm',
  'node_modules/@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm',
];

rmSync(dist, { recursive: true, force: true });
const common = {
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  alias: {
    // Its main file hooks into `require.extensions`.
    handlebars: 'handlebars/dist/cjs/handlebars.js',
    // Its build for Node reads `process.env` for each token.
    yaml: './node_modules/yaml/browser/index.js',
  },
  // Less text to parse at start-up. Names stay, so that a stack can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  metafile: true,
  logLevel: 'warning',
};
const schemas = parsedJson(/bundled\.json$/);
const bundles = await Promise.all([
  build({
    ...common,
    entryPoints: { cli: 'src/cli/main.ts', index: 'src/index.ts', action: 'src/cli/action/main.ts' },
    splitting: true,
    format: 'esm',
    // CommonJS dependencies call `require` for Node's own modules.
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
    },
    // write-file-atomic hashes it into the names of its temporary files.
    define: { __filename: 'import.meta.url' },
    plugins: [schemas, sharedCore(join(root, 'src/index.ts'), join(root, 'src/cli/main.ts'))],
  }),
  // Node 20 saves bytecode only for a script, so the command is one function, which `loadCompiled` calls.
  build({
    ...common,
    entryPoints: { 'compiled/command': 'src/cli/command.ts' },
    format: 'cjs',
    // `main.ts` runs these from the modules.
    external: ['*/lsp-command.ts', '*/watch-command.ts'],
    banner: { js: '(function (require, __filename, __dirname) { "use strict"; const module = {};' },
    footer: { js: 'return module.exports; })' },
    define: { 'import.meta.url': '__filename' },
    supported: { 'dynamic-import': false },
    // Its module declares a `require` of its own, which hides the one that an `import()` becomes.
    alias: { ...common.alias, 'web-tree-sitter': './node_modules/web-tree-sitter/web-tree-sitter.cjs' },
    plugins: [schemas],
  }),
]);
// One character beyond ASCII doubles the time and memory that the text takes, and esbuild leaves them in patterns.
const compiled = join(dist, 'compiled/command.js');
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
writeFileSync(compiled, readFileSync(compiled, 'utf8').replace(/[\x80-\uffff]/g, escaped));
chmodSync(join(dist, 'cli.js'), 0o755);
writeFileSync(
  join(dist, 'pages.json'),
  JSON.stringify(ruleIds(root).map((id) => withoutRelativeLinks(readPage(root, id)))),
);
for (const file of WASM) cpSync(join(root, file), join(dist, basename(file)));
// esbuild adds helpers of its own to the bundle.
const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const bundled = [...inputs, ...WASM, 'node_modules/esbuild/package.json'];
writeFileSync(join(dist, 'THIRD-PARTY-LICENSES'), noticesOf(root, bundled));
const source = await builtSource(root);
if (source) writeFileSync(join(dist, 'source.json'), JSON.stringify(source));
writeTypes();
await writeBytecode();

/** V8 compiles a function when it is first called, so a lint comes first. */
async function writeBytecode() {
  const { BYTECODE, loadCompiled } = await loadTypeScript('src/cli/compiled.ts');
  const { command, script } = loadCompiled(new URL('../dist/', import.meta.url));
  command.leaveUntuned();
  const silent = { write() {} };
  const terminal = {
    cwd: join(root, 'fixtures/demo'),
    env: { PATH: process.env.PATH },
    stdout: silent,
    stderr: silent,
    onInterrupt() {},
  };
  await command.run(['--no-cache'], terminal);
  writeFileSync(join(dist, BYTECODE), script.createCachedData());
}

/** Keeps only the declarations that the library's entry leads to. */
function writeTypes() {
  const all = mkdtempSync(join(dist, 'all-'));
  const options = [
    '--noEmit',
    'false',
    '--declaration',
    '--emitDeclarationOnly',
    '--noCheck',
    '--rootDir',
    '.',
    '--outDir',
    all,
  ];
  execFileSync(process.execPath, [join(root, 'node_modules/typescript/bin/tsc'), ...options], {
    cwd: root,
    stdio: ['ignore', 2, 2],
  });
  const reached = new Set(['index.d.ts']);
  for (const file of reached) {
    cpSync(join(all, 'src', file), join(dist, 'types', file));
    const imports = readFileSync(join(all, 'src', file), 'utf8').matchAll(/from '(\..*)\.ts'/g);
    for (const [, path] of imports) reached.add(join(dirname(file), `${path}.d.ts`));
  }
  rmSync(all, { recursive: true });
}

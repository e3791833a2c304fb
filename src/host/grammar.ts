import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** tree-sitter's HCL grammar, as WebAssembly. The build copies it beside the bundle, and the source reads the package's. */
export function hclGrammar(): Uint8Array {
  const copy = new URL('./tree-sitter-hcl.wasm', import.meta.url);
  if (existsSync(copy)) return readFileSync(copy);
  return readFileSync(
    createRequire(import.meta.url).resolve('@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm'),
  );
}

import { basename, isMakefile } from '../base/path.ts';
import type { Repository } from '../snapshot/repository.ts';
import { helmfilesByContent, isHelmfile } from './helmfiles.ts';

/** The files that may run Helm, by how they are read. */
export interface PipelineFiles {
  readonly scripts: readonly string[];
  /** If one of these files mentions Helm, all are listed, since they include each other. */
  readonly makefiles: readonly string[];
  readonly workflows: readonly string[];
  readonly gitlab: readonly string[];
  readonly helmfiles: readonly string[];
}

const GITLAB = '.gitlab-ci.yml';
const SHEBANG = /^#![^\n]{0,80}\b(ba|da|a|k|z)?sh\b/;
/** Files with these endings are not opened to look for a `#!`. Templates of scripts are among them. */
const NOT_SCRIPTS = new Set(
  `yaml yml json md mdx txt rst adoc html css scss less js mjs cjs jsx ts tsx vue go py rb rs java kt scala c h cc cpp cs
  php sql tf tfvars hcl toml ini xml csv tsv lock sum mod proto jsonnet libsonnet cue rego po mo map png jpg jpeg gif svg
  ico webp pdf woff woff2 ttf eot zip gz tgz tar jar bin exe so mp4 tpl tmpl gotmpl j2 in patch diff txtar snap golden`.split(
    /\s+/,
  ),
);

export const mentionsHelm = (text: string | undefined): boolean =>
  text !== undefined && (text.includes('helmfile') || (/helm/i.test(text) && /\b(install|upgrade)\b/.test(text)));

const isWorkflow = (file: string): boolean => /(^|\/)(\.github\/workflows\/[^/]+|action)\.ya?ml$/.test(file);

function isScript(repository: Repository, file: string): boolean {
  const [, extension = ''] = /.\.([^.]+)$/.exec(basename(file).toLowerCase()) ?? [];
  if (extension === 'sh' || extension === 'bash') return true;
  return !NOT_SCRIPTS.has(extension) && !isMakefile(file) && SHEBANG.test(repository.textOf(file) ?? '');
}

/** A search of text only, so that a repository without such files never loads the parsers. */
export const pipelineFiles = (repository: Repository): PipelineFiles => repository.query('pipeline files', search);

function search(repository: Repository): PipelineFiles {
  const mentions = (file: string) => mentionsHelm(repository.textOf(file));
  const makefiles = repository.files.filter(isMakefile);
  return {
    scripts: repository.files.filter((file) => isScript(repository, file) && mentions(file)),
    makefiles: makefiles.some(mentions) ? makefiles : [],
    workflows: repository.files.filter((file) => isWorkflow(file) && mentions(file)),
    helmfiles: [...repository.files.filter(isHelmfile), ...helmfilesByContent(repository)],
    gitlab: repository.files.filter(
      (file) => file === GITLAB && (mentions(file) || /^include\s*:/m.test(repository.textOf(file) ?? '')),
    ),
  };
}

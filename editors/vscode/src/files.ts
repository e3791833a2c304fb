/** Which files the server is told about, and which show that a workspace has work for it. */
import { Disposable, languages, type TextDocument, workspace } from 'vscode';

/**
 * Names decide, since other extensions give these files language ids of their own, such as `helm`, `dockercompose` or
 * `github-actions-workflow`, and without one a `.tpl` or `.tf` is plain text.
 */
export const PATTERNS = [
  '**/*.{yaml,yml,json,tpl,gotmpl,tf,tofu,tfvars,hcl,sh,bash,mk,env,properties}',
  '**/{Makefile,makefile,GNUmakefile,Kustomization,Chart.lock,NOTES.txt,.helmignore,.sourceignore}',
];
/** These are known by their first line too, or by the user's `files.associations`. */
const LANGUAGES = ['yaml', 'helm', 'shellscript', 'makefile'];

export const SELECTOR = [
  ...PATTERNS.map((pattern) => ({ scheme: 'file', pattern })),
  ...LANGUAGES.map((language) => ({ scheme: 'file', language })),
];

export const isSelected = (document: TextDocument): boolean => languages.match(SELECTOR, document) > 0;

const TELLING_NAMES = '**/{.synclint,Chart,kustomization,helmfile,gotk-sync}.{yaml,yml,yaml.gotmpl}';
/** A manifest, a `helm` command or a release in Terraform. Their files may have any name. */
const TELLING_TEXT = /^apiVersion:|\bhelm[ \t]+(?:install|upgrade)\b|"helm_release"/m;

/** Calls back once, when a file's name or an open file's text shows that there is something to lint. */
export function onceThereIsWork(callback: () => void): Disposable {
  let isWaiting = true;
  const found = () => {
    if (!isWaiting) return;
    waiting.dispose();
    callback();
  };
  const look = (document: TextDocument) => {
    if (isSelected(document) && TELLING_TEXT.test(document.getText())) found();
  };
  const search = async () => {
    if ((await workspace.findFiles(TELLING_NAMES, '**/node_modules', 1)).length) found();
    else workspace.textDocuments.forEach(look);
  };
  const waiting = Disposable.from(
    workspace.onDidOpenTextDocument(look),
    workspace.onDidSaveTextDocument(look),
    workspace.onDidChangeWorkspaceFolders(search),
    new Disposable(() => {
      isWaiting = false;
    }),
  );
  void search();
  return waiting;
}

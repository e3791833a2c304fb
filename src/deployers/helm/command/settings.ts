import { parseDuration } from '../../../kube/duration.ts';
import { DEFAULT_TIMEOUT, type Flag } from '../../../model/units/helm.ts';
import type { Setting } from '../../../model/units/setting.ts';
import type { Inputs } from '../inputs.ts';
import type { Arguments, Grammar } from './arguments.ts';

const TAKE_VALUE = `burst-limit ca-file cert-file color colour content-cache description history-max key-file keyring
  kube-apiserver kube-as-group kube-as-user kube-ca-file kube-context kube-tls-server-name kube-token kubeconfig labels
  name name-template namespace output password post-renderer post-renderer-args qps registry-config repo
  repository-cache repository-config set set-file set-json set-literal set-string tiller-namespace timeout username
  values version`.split(/\s+/);

const shorthands = {
  f: 'values',
  g: 'generate-name',
  h: 'help',
  i: 'install',
  l: 'labels',
  n: 'namespace',
  o: 'output',
};

export const installGrammar: Grammar = { takeValue: new Set(TAKE_VALUE), shorthands };
export const upgradeGrammar: Grammar = { takeValue: new Set([...TAKE_VALUE, 'server-side']), shorthands };

export const switchOf = (flag: Flag | undefined): Setting<boolean> => ({ value: flag !== undefined, at: flag?.word });

/** `--wait=hookOnly` is Helm 4's default, which `--atomic` raises. */
export function waitsOf(args: Arguments): Setting<boolean> {
  const wait = args.value('wait') === 'hookOnly' ? undefined : args.on('wait');
  return switchOf(wait ?? args.on('atomic', 'rollback-on-failure'));
}

export function timeoutOf(args: Arguments, flagsUnknown: boolean): Setting<number | undefined> {
  const flag = args.last('timeout');
  if (!flag) return { value: flagsUnknown ? undefined : DEFAULT_TIMEOUT };
  return { value: parseDuration(flag.value?.string()) || undefined, at: flag.word };
}

/** In Helm's order of precedence, which is by flag and not by position. */
export function addValues(inputs: Inputs, args: Arguments): void {
  const listed = (name: string) => args.all(name).flatMap(({ text }) => text?.matches(/[^,]+/g) ?? []);
  const assign = (kind: 'set-json' | 'set' | 'set-string' | 'set-literal') => {
    for (const { value } of args.all(kind)) if (value) inputs.addAssignment(kind, value);
  };
  for (const file of listed('values')) inputs.addFile(file.field);
  assign('set-json');
  assign('set');
  assign('set-string');
  for (const assignment of listed('set-file')) inputs.addFileAssignment(assignment.field);
  assign('set-literal');
  const postRenderer = args.last('post-renderer');
  if (postRenderer) inputs.postRender(postRenderer.word, 'the post-renderer');
}

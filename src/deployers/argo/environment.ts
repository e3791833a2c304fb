import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { unknownValue } from '../../model/unknown.ts';

const VARIABLE = /\$(?:\{([^{}$]*)\}|([*#$@!?\d-]|\w+))/g;

/** Expands the build's variables as Go's `os.Expand` does: `$$` is `$`, and a name that is not set is empty. */
export function expandEnvironment(text: string, application: KubeObject, source: Field): string {
  return text.replace(VARIABLE, (_, braced?: string, bare?: string) => {
    const name = braced ?? bare ?? '';
    if (/^ARGOCD_APP_REVISION(?:_SHORT(?:_8)?)?$/.test(name)) return unknownValue(`$${name}`);
    const variables = new Map([
      ['$', '$'],
      ['ARGOCD_APP_NAME', application.name],
      ['ARGOCD_APP_NAMESPACE', application.at('spec', 'destination', 'namespace').string()],
      ['ARGOCD_APP_PROJECT_NAME', application.at('spec', 'project').string()],
      ['ARGOCD_APP_SOURCE_REPO_URL', source.at('repoURL').string()],
      ['ARGOCD_APP_SOURCE_PATH', source.at('path').string()],
      ['ARGOCD_APP_SOURCE_TARGET_REVISION', source.at('targetRevision').string()],
    ]);
    return variables.get(name) ?? '';
  });
}

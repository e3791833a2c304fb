/** What the repository shows about how Argo CD itself is installed. */

import { isKustomizationFile } from '../../kube/kustomization-files.ts';
import { containersOf, isWorkload, splitImage } from '../../kube/pods.ts';
import type { Field } from '../../model/field.ts';
import type { KubeObject } from '../../model/object.ts';
import { atLeast, type ShownVersion, type Version, versionOf } from '../../model/version.ts';
import type { Repository } from '../../snapshot/repository.ts';
import { GUESSES } from '../../tools/guesses.ts';
import type { DeployContext } from '../deployer.ts';
import { versionsOfCharts } from './chart-versions.ts';

const INSTALL_URL =
  /argoproj\/argo-cd(?:\.git)?\/(?:(?:raw\/|refs\/|tags\/){0,3}|[\w/.-]{0,80}\?(?:ref|version)=)v(\d+\.\d+\.\d+)/;
const NEW_GLOBBING = /^[^#\n]{0,200}enable\.new\.git\.file\.globbing["']?[ \t]*[:=][ \t]*["']?true/m;

export function argoVersion({ repository, versions }: DeployContext): Version {
  const shown = versions.argo ? [] : repository.query('argo versions', shownVersions);
  const newest = shown.reduce<ShownVersion | undefined>(
    (a, b) => (a && atLeast(a.number, b.number) ? a : b),
    undefined,
  );
  return versionOf('argo', versions, newest);
}

/** Whether `*` stops at `/` in the patterns of a `git.files` generator. */
export const usesNewGlobbing = (repository: Repository): boolean =>
  repository.mentioning('enable.new.git.file.globbing').some((file) => repository.mentions(file, NEW_GLOBBING));

/** Whether a file may show how Argo CD is installed today. */
export const showsInstallation = (file: string): boolean =>
  ![GUESSES.archiveDirectory, GUESSES.testDataDirectory, GUESSES.exampleDirectory].some((name) => name.test(file));

function shownVersions(repository: Repository): ShownVersion[] {
  const files = repository.mentioning(/argoproj(?:\/argo-?cd|(?:\.github\.io)?\/argo-helm)/).filter(showsInstallation);
  const documents = (some: string[]) => some.flatMap((file) => repository.documentsOf(file) ?? []);
  const withUrl = documents(files.filter((file) => INSTALL_URL.test(repository.text(file))));
  const urls = withUrl.flatMap((document) => [...document.leaves()].map(([, field]) => field));
  const images = files
    .filter((file) => /repo-server|application-controller/.test(repository.text(file)))
    .flatMap((file) => repository.objects(file))
    .filter(isController)
    .flatMap((workload) => containersOf(workload).map((container) => container.at('image')))
    .filter((image) => isArgoImage(splitImage(image.string() ?? '').name));
  const kustomizations = documents(files.filter(isKustomizationFile));
  const retagged = (images.length ? kustomizations : [])
    .flatMap((kustomization) => kustomization.at('images').items())
    .filter((entry) => isArgoImage(entry.at('name').string() ?? ''));
  const ofCharts = versionsOfCharts(repository, files);
  // A chart of no known version may install a newer Argo CD than any that is shown.
  if (!ofCharts) return [];
  return [
    ...ofCharts,
    ...urls.flatMap((url) =>
      shownBy(url, /^(?!http.*\/blob\/)\S+$/.test(url.string() ?? '') ? INSTALL_URL : undefined),
    ),
    ...images.flatMap((image) => shownBy(image, /argocd:v?(\d+\.\d+\.\d+)/)),
    ...retagged.flatMap((entry) => shownBy(entry.at('newTag'), /^v?(\d+\.\d+\.\d+)/)),
  ];
}

const isController = (object: KubeObject): boolean =>
  isWorkload(object) && /(?:repo-server|application-controller)$/.test(object.name);

const isArgoImage = (name: string): boolean => name.endsWith('argoproj/argocd');

function shownBy(field: Field, pattern: RegExp | undefined): ShownVersion[] {
  const number = pattern?.exec(field.string() ?? '')?.[1];
  return number ? [{ number, at: field.origin }] : [];
}

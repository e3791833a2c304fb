import type { Repository } from '../../snapshot/repository.ts';

/** `.terraform/` holds copies of other people's modules, and Terraform passes over any hidden file. */
export const isConfiguration = (file: string): boolean =>
  /\.(tf|tofu)(\.json)?$/.test(file) && !/(^|\/)(\.terraform\/|\.terragrunt-cache\/|\.[^/]*$)/.test(file);

/** A search of text only, so that a repository without a `helm_release` never loads the parser. */
export const releaseFiles = (repository: Repository): readonly string[] =>
  repository.query('helm_release files', (read) =>
    read.files.filter(
      (file) => isConfiguration(file) && read.mentions(file, /\bresource\s+"?helm_release\b|"helm_release"\s*:/),
    ),
  );

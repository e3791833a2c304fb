/** What a clone lacks for a true comparison with the base. */
export interface BaseFlaws {
  /** The revision itself stands in for its merge base with the head. */
  readonly lacksMergeBase?: true | undefined;
  /** The submodules that go to another commit, where the clone lacks one of the two. */
  readonly unreadSubmodules?: readonly string[] | undefined;
}

/** One sentence for each flaw, with its remedy. */
export const warningsAbout = ({
  name,
  lacksMergeBase,
  unreadSubmodules = [],
}: BaseFlaws & { name: string }): string[] => [
  ...(lacksMergeBase
    ? [
        `No merge base with ${name} was found, so what it has gained since looks undone. ` +
          'Fetch the history: fetch-depth: 0 in GitHub Actions, GIT_DEPTH: 0 in GitLab CI, or git fetch --unshallow.',
      ]
    : []),
  ...unreadSubmodules.map(
    (path) =>
      `The change to submodule ${path} was not seen, since this clone lacks one of its commits. ` +
      'Check it out with its history: git submodule update --init --no-recommend-shallow, and git fetch in it.',
  ),
];

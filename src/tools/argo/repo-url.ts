/**
 * Argo CD's `NormalizeGitURL`: a URL in lower case, without `.git`, and with both SSH forms alike. Unlike `normalizeUrl`, it keeps SSH and HTTPS
 * apart.
 */
export function comparableUrl(url: string): string {
  const lower = url.trim().toLowerCase();
  const isScpLike = /^[^/:]*@[^@]+$/.test(lower);
  return (isScpLike ? lower.replace(':', '/') : lower).replace(/^(!?)ssh:\/\//, '$1').replace(/\.git$/, '');
}

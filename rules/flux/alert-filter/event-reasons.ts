const OUTCOMES = [
  'Reconciliation Install Upgrade Rollback Uninstall Test',
  'GitOperation BucketOperation ChartPull ChartPackage GarbageCollection',
].flatMap((steps) => steps.split(' ').flatMap((step) => [`${step}Succeeded`, `${step}Failed`]));

/**
 * The reasons of Flux's events that have several words, and so never occur in a message. Left out are those that
 * cloud APIs put in their errors, such as `AccessDenied`. `HealthCheckPassed` is one that people expect to exist.
 */
const REASONS = [
  OUTCOMES.join(' '),
  'ArtifactFailed BuildFailed PruneFailed DependencyNotReady ProgressingWithRetry InvalidCELExpression FeatureGateDisabled',
  'HealthCheckFailed HealthCheckCanceled HealthCheckPassed',
  'InitFailed GetLastReleaseFailed ValuesError DriftDetected DriftCorrected DriftCorrectionFailed',
  'HelmChartCreated HelmChartConfigured HelmChartDeleted HelmChartInSync HelmChartSyncErr',
  'NewArtifact ArtifactUpToDate NoSourceArtifact IndexationFailed StorageOperationFailed VerificationFailed',
  'OCIArtifactPullFailed OCIArtifactLayerOperationFailed',
].flatMap((reasons) => reasons.split(' '));

export const isEventReason = (phrase: string, ignoreCase: boolean): boolean =>
  REASONS.some((reason) => (ignoreCase ? reason.toLowerCase() === phrase.toLowerCase() : reason === phrase));

/**
 * What synclint guesses from names. None of it is a rule of Kubernetes or of a deployer: each row is a habit of
 * the people who write repositories. Its comment says what is concluded when the pattern matches, and why.
 */
export const GUESSES = {
  // Paths

  /**
   * What lies in it is retired, since people move there what they no longer deploy. It must be hidden or at the top of the
   * repository, so that an app of such a name is not taken for one.
   */
  archiveDirectory: /(?:^|(?:^|\/)[._])(?:archived?|deprecated|disabled|retired)\//i,
  /** A root in it is retired, since people copy a hidden directory of templates, or one like `CLUSTER_NAME`, to start from. */
  templateDirectory: /(?:^|\/)(?:[._]templates?|[A-Z]+_NAME)\//,
  /** What lies in it is retired, since Backstage, Cookiecutter and Copier fill in such a directory as they copy it. */
  skeletonDirectory: /(?:^|\/)(?:skeletons?|[^/]*\{\{[^/]*)(?=\/|$)/,
  /** What lies in it is retired, since test data is often wrong on purpose. */
  testDataDirectory: /(?:^|\/)(?:tests|test-?data|fixtures|src\/test|test\/(?:e2e|data|resources))(?=\/|$)/,
  /** What lies in it is retired, since it is there to be read or tried. Only the plural is never an app's own name. */
  exampleDirectory:
    /(?:^(?:demos?|example|sample|docs?|poc|wip|experiment(?:s|al)|playground|scratch|tmpl|old)|(?:^|\/)(?:examples|samples))(?=\/|$)/i,
  /** The repository's top directories are its environments, so one named `demo` is deployed too. */
  environmentDirectory: /^(?:prod|production|prd|live|staging|stage)\//,
  /** A Flux root in it that no entry point reaches is retired, since a base is deployed only through an overlay. */
  baseDirectory: /(?:^|\/)bases?\//,
  /** No kustomization needs to list it, since its name says that it is hidden, a sample or out of use. */
  parkedPath:
    /(?:^|\/)[._]\w|(?:^|[/._-])(?:examples?|samples?|tests?|debug|te?mp|tm?pl|templates?|old|bak|orig|draft|wip|manual|maintenance|restore|disabled|unused|deprecated|archived?)(?:$|[/._-])/i,
  /** Its objects were not forgotten by a kustomization, since it is a template for what is made by hand. */
  sampleFile: /example|sample|templ|tmpl|\.dist\./i,
  /** Its manifests may leave out any field, since kuttl and Chainsaw give such names to what a test expects. */
  assertionFile: /(?:^|[^a-z])(?:assert(?:s|ions?)?|expected)[^a-z]|^(?:\d+-+)?errors?[^a-z]/i,
  /** It sets a cluster up before Flux starts, if no Kustomization reads it. */
  bootstrapFile: /helmfile|bootstrap/i,
  /** It may hold commands that someone runs, since it is a script, a task runner's file or a page. */
  scriptOrPage: /\.(?:sh|bash|py|mk|tf|just|toml|md)$|(?:^|\/)(?:Makefile|[Jj]ustfile|Tiltfile|Taskfile\.ya?ml)$/,
  /** The Kustomization or path holds CRDs and nothing that Flux acts on, since it is named for them. */
  crds: /\bcrds?\b/,

  // Pages

  /** The cluster has one node, since a page at the top of the repository says so. */
  singleNode: /\bsingle[- ]node\b(?![- ](?:control|fail|loss|outage))/i,

  // Placeholders

  /** The chart or declaration is a scaffold, since generators mark their holes as `<APP_NAME>`, `__name__` or `${{ values.name }}`. */
  placeholder: /<[A-Z][A-Z\d_]+>|\b__[A-Za-z]\w*__\b|\$\{\{-? *(?:values|parameters)\./,
  /** The chart or declaration is a scaffold, since no object can have a name such as `SERVICE_NAME`, `CHANGE-ME` or `{{ app }}`. */
  placeholderInName: /(?:^|-)[A-Z]+(?:_[A-Z]+)+(?:-|$)|^[A-Z][A-Z-]{5,}$|\{\{/,
  /** Whoever uses the chart or manifest is to replace this text, since it says so, as `YOUR_DOMAIN` or `CHANGEME` does. */
  toBeReplaced:
    /\b(?:YOUR|REPLACE|INSERT|ENTER)[_-][A-Z]|\b(?:CHANGE|REPLACE|FIX|SET)[_-]?ME\b|\b[A-Z_]+_HERE\b|<your[\w -]*>/,
  /** Whoever uses the chart or manifest is to finish this value, since it is like `your-key-here` or `shop.example...`. */
  toBeFinished: /^(?:your|insert|replace|enter|put)[_-]\w+[_-]|^placehol|\w\.\.\.$/,
  /** Another tool renders the file before Helm does, since this is the syntax of Jinja, ERB or Cookiecutter. */
  foreignTemplateAction: /\{\{<|\{%|<%|\{\{-?\s*cookiecutter\./,

  // Charts

  /** A chart that runs only Jobs is installed for one run and not upgraded, since it is named for such a chore. */
  oneOffChart: /(?:^|-)(?:job|restore|export|import)(?:-|$)/,
  /** The chart means to be refused, since it names an object with a sentence for its user to read in the error. */
  sentenceAsName: /^[A-Z]\S*(?: \S+){3,}$/,
  /**
   * The chart may add variables to every Flux Kustomization, since it is named for changing them. Its webhook cannot be
   * checked, because such a chart is usually remote.
   */
  variableInjectorChart: /kustomiz(?:e|ations?)-(?:mutat|inject)/,
  /** A chart's defaults are not meant to be used alone, since a file such as `values-prod.yaml` lies beside them. */
  otherValuesFile: /^(?:values[-_.].+|.+[-_.]values)\.ya?ml$/,
  /** It is a copy of the defaults or a sample, and no release is given it, since its name says so. */
  referenceValuesFile: /(?:^|[-_.])(?:defaults?|orig(?:inal)?|upstream|reference|full|old|bak)[-_.]/i,
  /** A chart in it is a copy of someone else's, since such copies are kept apart under these names. */
  vendorDirectory: /(?:^|\/)(?:vendor(?:ed)?|external|third[-_]?party|upstream)(?:[-_]charts)?\/.+\//i,
  /** This key says nothing of where a value was meant, since any part of a chart may have it. */
  commonValueKey: /^(?:enabled?|create|name|type|(?:full)?nameOverride)$/,
  /**
   * A chart that declares this key and never reads it misleads its users, since nearly every chart hands such a key to
   * the Kubernetes field of that name.
   */
  passedOnKey:
    /^(?:(?:pod)?(?:annotations|labels|securityContext)|resources|nodeSelector|tolerations|affinity|imagePullSecrets|priorityClassName|storageClass(?:Name)?)$/i,

  // Containers

  /** A Job that runs only such images does a chore once, and no release changes it, since they hold stock tools. */
  toolImage:
    /(?:^|\/)(?:busybox|alpine|bash|ubuntu|debian|ubi\d*(?:-minimal)?|curl|kubectl|k8s|mc|(?:aws|azure|ose|origin)-cli|postgres|mysql|mariadb|mongo|redis|cuda)$/,
  /** An init container with this in its name or command waits for something, as `wait-for-db` does. */
  waitingContainer: /wait|check/i,
  /** What such a container waits for is a database migration, which a Job usually runs. */
  migration: /migrat/i,
  /** A Job may run any number of times, since its file says so or guards what it creates. */
  repeatableWork:
    /(?<!not |non-?)idempotent|if[ -]not[ -]exists|drop \w+ if exists|create or replace|on conflict|already exists|--ignore-existing/i,
  /** The variable's whole value is a host that the container calls, as in `DB_HOST`. */
  hostVariable: /HOST|ADDR|SERVER/i,
  /** The variable holds no address, since an image's `name:tag` only looks like `host:port`. */
  imageVariable: /IMAGE/i,
  /** The variable names a Job that the init container waits for, as in `JOB_NAME`. */
  jobVariable: /JOB/i,
  /**
   * The variable may name an object. Others do not count, since one such as `DB_NAME` often holds the name of the
   * application, and so by chance that of its Secret.
   */
  objectNameVariable: /secret|config_?map|claim|pvc|account|cert/i,

  // Keys, labels and kinds

  /** A key below this path may be repeated, since it is in the configuration of Fluent Bit, which reads every one. */
  repeatableKeyPath: /^pipeline\.(?:inputs|filters|outputs)\[/,
  /** Two Secrets that share this key need not be the same one, since Secrets of any purpose have it. */
  commonSecretKey: /^(user(name)?|password|token|key|secret|host|port|ur[il]|values\.ya?ml|(tls|ca)\.\w+)$/i,
  /** This label or annotation changes nothing that a cluster does, since it only says what an object belongs to. */
  descriptiveKey: /^(?:app|name|component|app\.kubernetes\.io\/.+)$/,
  /** A pod may get this label once it runs, since that is how replicas or their operator mark the leader. */
  leaderLabel: /role|leader|active|master|primary|standby|ready|status|state/i,
  /** What a claim of this name holds can be fetched or made again. */
  cacheClaim: /(?:^|-)(?:cache|models|te?mp|scratch|transcodes?)(?:-pvc)?$/,
  /** An object of this kind does nothing until another one names it. */
  referencedKind: /^(?:Middleware|ServersTransport|ServiceAccount|Role|Issuer|SecretStore)$/,
  /** No operator makes pods from a custom resource of this kind, since it only configures a workload beside it. */
  podlessKind:
    /(?:Monitor|Scrape|Rule|Route|RouteTCP|RouteUDP|Policy|Secret|SecretStore|Certificate|Issuer|Middleware|Autoscaler|Dashboard|Endpoint|Grant|Config|Binding|^VirtualService|^ScaledObject|^Probe|^SecretProviderClass|^Replication\w+|^App(?:lication|licationSet|Project))$/,
} as const satisfies Record<string, RegExp>;

export type Environment = Readonly<Record<string, string | undefined>>;

/** kubectl's connection flags in camelCase, and a few more. As with kubectl, an empty string is "not set". */
export interface ConnectionOptions {
  /**
   * One file, which must exist, or a `KubeConfig` of `@kubernetes/client-node`.
   * Default: the files in `KUBECONFIG`, else `~/.kube/config`.
   */
  readonly kubeconfig?: string | { exportConfig(): string };
  /** A kubeconfig's content, instead of any file. Paths in it are relative to the working directory. */
  readonly kubeconfigText?: string;
  readonly context?: string;
  readonly cluster?: string;
  readonly user?: string;
  readonly namespace?: string;
  readonly server?: string;
  readonly token?: string;
  /** A path, as are `clientCertificate` and `clientKey`. */
  readonly certificateAuthority?: string;
  readonly clientCertificate?: string;
  readonly clientKey?: string;
  readonly insecureSkipTlsVerify?: boolean;
  readonly tlsServerName?: string;
  readonly username?: string;
  readonly password?: string;
  readonly as?: string;
  readonly asGroups?: readonly string[];
  readonly asUid?: string;
  /** For one attempt; for a watch, until it opens. 0 is no limit. Default: 90 s, as the server's is 60 s. */
  readonly requestTimeoutMs?: number;
  /** How long a request waits for a server that is away, as in a restart. 0 is no limit. Default: 60 s. */
  readonly outageTimeoutMs?: number;
  readonly disableCompression?: boolean;
  /** Read for `KUBECONFIG`, proxies and the in-cluster address, and given to plugins. Default: `process.env`. */
  readonly env?: Environment;
  /** Where a pod's `token`, `ca.crt` and `namespace` are mounted, if not in the usual place. */
  readonly serviceAccountDirectory?: string;
  /** The most requests in flight, watches and followed logs aside. Fewer are sent while the server answers 429. Default: 64. */
  readonly concurrency?: number;
  /** Gets each distinct warning of the server's once. */
  readonly onWarning?: (text: string) => void;
  /** Gets every attempt, retries included. */
  readonly onRequest?: (request: RequestEvent) => void;
}

/** Holds no credentials and no bodies, so it is safe to log. */
export interface RequestEvent {
  readonly method: string;
  /** With the query, and without the server's path prefix. */
  readonly path: string;
  /** 0 if no complete answer came. */
  readonly status: number;
  readonly durationMs: number;
}

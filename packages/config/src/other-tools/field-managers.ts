export const ARGO_MANAGER = /^argocd-(?:application-)?controller$/;

const DEPLOYER_MANAGERS: readonly RegExp[] = [
  /^kubectl(?:-client-side-apply|-last-applied)?$/,
  /^before-first-apply$/,
  // These are named after their executable, and a downloaded one often keeps its platform in its name.
  /^(?:helm|kapp|mlp)(?:-(?:linux|darwin|windows)-\w+)?(?:\.exe)?$/,
  /^(?:kustomize|helm)-controller$/,
  /^terraform-provider-helm(?:\.exe)?$/,
  ARGO_MANAGER,
];

/** `terraform-provider-helm_v2.13.0_x5` is the manager that was `terraform-provider-helm_v2.9.0_x5`. */
export function withoutVersion(manager: string): string {
  return manager.replace(/[-_]v?\d+\.\d+.*/, "");
}

/** Whether a field manager is an earlier deployer, whose fields become ours, and not a controller or a hand edit. */
export function isDeployerManager(manager: string): boolean {
  return DEPLOYER_MANAGERS.some((pattern) => pattern.test(withoutVersion(manager)));
}

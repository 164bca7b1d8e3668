export const ARGO_MANAGER = /^argocd-(?:application-)?controller$/;

const DEPLOYER_MANAGERS: readonly RegExp[] = [
  /^kubectl(?:-client-side-apply|-last-applied)?$/,
  /^before-first-apply$/,
  // These are named after their executable, and a downloaded one often keeps its platform in its name.
  /^(?:helm|kapp|mlp)(?:-(?:linux|darwin|windows)-\w+)?(?:\.exe)?$/,
  /^(?:kustomize|helm)-controller$/,
  ARGO_MANAGER,
];

/** Whether a field manager is an earlier deployer, whose fields become ours, and not a controller or a hand edit. */
export function isDeployerManager(manager: string): boolean {
  return DEPLOYER_MANAGERS.some((pattern) => pattern.test(manager));
}

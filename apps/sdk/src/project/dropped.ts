import type { Problem } from "@davit/core";
import type { Environment, Pin } from "@davit/project";

/** Warns of each pin whose cluster or environment has left the file. No run goes there, so only the pin still knows of it. */
export function droppedClusters(pins: readonly Pin[], own: Environment, lock: string): Problem[] {
  const isInFile = ({ environment, cluster }: Pin) =>
    environment === own.name
      ? own.clusters.some(({ name }) => name === cluster)
      : own.otherEnvironments.includes(environment);
  return pins
    .filter((pin) => !isInFile(pin))
    .map(({ environment, cluster, server }) => ({
      code: "OWNED_ELSEWHERE",
      message: `The file no longer has cluster ${cluster} of environment ${environment}${server ? ` (${server})` : ""}. Any apps that it has keep running, and nothing prunes them.`,
      // A delete with -e would go to the clusters that stay. After a rename, the same apps have another group.
      hint:
        (environment === own.name
          ? ""
          : "If you renamed the environment, deploy with --take-ownership and delete nothing. ") +
        `See if davit list -A --context CONTEXT shows apps of the group ${own.project}/${environment} there. ` +
        "To delete one, run davit delete -a APP -n NAMESPACE --context CONTEXT --allow-outside-project. " +
        `To end this warning, remove that ${environment === own.name ? "cluster" : "environment"} from ${lock}.`,
    }));
}

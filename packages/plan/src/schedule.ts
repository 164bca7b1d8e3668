import { orderOf, type Phase, type Policy } from "@davit/config/internal";
import { compareText, kindOf, type Resource } from "@davit/core";
import { orderApplies, orderDeletes, type OrderNode, type Step } from "@davit/order";
import { runsOnce } from "./jobs.ts";
import { CONTAINER_KINDS } from "./kinds.ts";

/** One app's objects. */
export interface Member {
  readonly name: string;
  readonly policy: Policy;
  readonly resources: readonly Resource[];
  /** The hooks that run. */
  readonly phases?: ReadonlyMap<Resource, Phase>;
}

/** Of hooks with one weight, the Jobs and Pods come last, one at a time and by name. */
function nodesOf({ resources, policy, phases = new Map<Resource, Phase>() }: Member): OrderNode[] {
  const inTurn = [...phases]
    .flatMap(([resource, phase]) => (phase !== "with" && runsOnce(resource) ? [resource] : []))
    .sort((left, right) => compareText(left.metadata.name, right.metadata.name));
  return resources.map((resource) => {
    const node = orderOf(resource, policy, phases.get(resource));
    const turn = inTurn.indexOf(resource) + 1;
    return turn > 0 ? { ...node, stage: [...(node.stage ?? []), turn] } : node;
  });
}

/** Each member's own graph, starting when the member before it is ready. */
export function scheduleApplies(members: readonly Member[]): Step[] {
  const steps: Step[] = [];
  let previous: string[] = [];
  for (const member of members) {
    const scoped = (id: string) => (id.startsWith("#") ? `#${member.name}${id}` : id);
    const own = orderApplies(nodesOf(member)).map(({ id, after }) => ({
      id: scoped(id),
      after: after.length > 0 ? after.map(scoped) : previous,
    }));
    const done = { id: `#${member.name}`, after: [...previous, ...own.map(({ id }) => id)] };
    for (const step of [...own, done]) steps.push(step);
    previous = [done.id];
  }
  return steps;
}

/** Members in reverse. A Namespace or CRD may have any member's objects in it, so in a group those go last. */
export function scheduleDeletes(members: readonly Member[]): string[][] {
  const nodes = members.toReversed().map(nodesOf);
  if (nodes.length === 1) return orderDeletes(nodes.flat());
  const isContainer = ({ resource }: { resource: Resource }) => CONTAINER_KINDS.has(kindOf(resource));
  return [
    ...nodes.flatMap((own) => orderDeletes(own.filter((node) => !isContainer(node)))),
    ...orderDeletes(nodes.flat().filter(isContainer)),
  ];
}

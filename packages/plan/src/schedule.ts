import { objectPolicy, type Policy } from "@davit/config";
import { kindOf, type Resource } from "@davit/core";
import { orderApplies, orderDeletes, type Step } from "@davit/order";
import { CONTAINER_KINDS } from "./kinds.ts";

/** One app's objects. */
export interface Member {
  readonly name: string;
  readonly policy: Policy;
  readonly resources: readonly Resource[];
}

const nodesOf = ({ resources, policy }: Member) =>
  resources.map((resource) => objectPolicy(resource, policy).order);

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

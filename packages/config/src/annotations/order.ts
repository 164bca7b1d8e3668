import { matches, type Resource } from "@davit/core";
import type { OrderNode, OrderRule } from "@davit/order";
import { builtInGroups } from "../built-in/change-groups.ts";
import type { Policy } from "../policy.ts";
import { fillGroup, groupFault, parseChangeRule } from "./change-rules.ts";
import {
  CHANGE_GROUP,
  CHANGE_RULE,
  DEPENDS_ON,
  parseDependsOn,
  repeatedAnnotations,
  textAt,
} from "./keys.ts";
import { treatmentOf } from "./read.ts";
import type { Phase } from "./settings.ts";

const PHASES = { pre: -1, with: 0, post: 1 };

/** An object's place in the order. `phase` is given for a hook that runs. Never throws. */
export function orderOf(resource: Resource, policy: Policy, phase?: Phase): OrderNode {
  const { groups, rules } = unfilledOrder(resource, policy);
  const {
    weight = 0,
    wave = phase ? weight : 0,
    beforeKinds = [],
    builtInOrder = true,
  } = treatmentOf(resource);
  return {
    resource,
    groups: [...builtInGroups(resource), ...groups].flatMap((group) => fillGroup(group, resource) ?? []),
    rules: [
      ...rules.flatMap((rule) => {
        const group = fillGroup(rule.group, resource);
        return group === undefined ? [] : { ...rule, group };
      }),
      ...beforeKinds.map(
        (kind): OrderRule => ({ operation: "apply", position: "before", group: `kind:${kind}`, priority: 0 }),
      ),
    ],
    dependsOn: parseDependsOn(textAt(resource, "annotations", DEPENDS_ON) ?? "").flatMap(
      ({ ref }) => ref ?? [],
    ),
    stage: phase || wave !== 0 ? [PHASES[phase ?? "with"], wave] : undefined,
    builtInRules: builtInOrder,
  };
}

/** The groups and rules that the user gave an object, with their placeholders still in them. */
export function unfilledOrder(resource: Resource, policy: Policy): { groups: string[]; rules: OrderRule[] } {
  const valuesOf = (key: string) => repeatedAnnotations(resource, key).map(([, value]) => value);
  return {
    groups: [
      ...valuesOf(CHANGE_GROUP).filter((group) => !groupFault(group)),
      ...policy.groupBindings.filter(({ match }) => matches(match, resource)).map(({ group }) => group),
    ],
    rules: [
      ...valuesOf(CHANGE_RULE).flatMap((text) => parseChangeRule(text).rule ?? []),
      ...policy.ruleBindings.filter(({ match }) => matches(match, resource)).flatMap(({ rules }) => rules),
    ],
  };
}

import { matches, type Resource } from "@davit/core";
import type { OrderNode, OrderRule } from "@davit/order";
import {
  CHANGE_GROUP,
  CHANGE_RULE,
  DEPENDS_ON,
  DISABLE_BUILT_IN_RULES,
  DISABLE_WAIT,
  keepMark,
  keysAt,
  parseDependsOn,
  RECREATE,
  textAt,
  WAIT,
  withoutSuffix,
} from "./annotations.ts";
import { builtInGroups } from "./built-in-groups.ts";
import { fillGroup, groupFault, parseChangeRule } from "./change-rules.ts";
import type { Policy } from "./policy.ts";

export interface ObjectPolicy {
  /** The key of the annotation that says never to delete the object. */
  readonly keep: string | undefined;
  /** Whether it may be deleted and made again when an immutable field changes. */
  readonly recreate: boolean;
  readonly wait: boolean;
  readonly order: OrderNode;
}

/** What an object's annotations and the policy say about it. Never throws: a live object's mistakes are ignored. */
export function objectPolicy(resource: Resource, policy: Policy): ObjectPolicy {
  const annotation = (key: string) => textAt(resource, "annotations", key);
  const { groups, rules } = unfilledOrder(resource, policy);
  return {
    keep: keepMark(resource),
    recreate: annotation(RECREATE) === "true",
    wait: annotation(WAIT) !== "false" && annotation(DISABLE_WAIT) === undefined,
    order: {
      resource,
      groups: [...builtInGroups(resource), ...groups].flatMap((group) => fillGroup(group, resource) ?? []),
      rules: rules.flatMap((rule) => {
        const group = fillGroup(rule.group, resource);
        return group === undefined ? [] : { ...rule, group };
      }),
      dependsOn: parseDependsOn(annotation(DEPENDS_ON) ?? "").flatMap(({ ref }) => ref ?? []),
      builtInRules: annotation(DISABLE_BUILT_IN_RULES) === undefined,
    },
  };
}

/** The groups and rules that the user gave an object, with their placeholders still in them. */
export function unfilledOrder(resource: Resource, policy: Policy): { groups: string[]; rules: OrderRule[] } {
  const keys = keysAt(resource, "annotations");
  const valuesOf = (base: string) =>
    keys
      .filter((key) => withoutSuffix(key) === base)
      .map((key) => textAt(resource, "annotations", key) ?? "");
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

import { kindOf, type Resource, splitApiVersion, stringAt } from "@davit/core";
import type { OrderRule } from "@davit/order";
import type { Fault } from "../problems/findings.ts";
import { quote, suggest } from "../problems/messages.ts";

const crdField = (resource: Resource, ...path: string[]) =>
  kindOf(resource) === "CustomResourceDefinition.apiextensions.k8s.io"
    ? stringAt(resource, ["spec", ...path])
    : undefined;

const PLACEHOLDERS = new Map<string, (resource: Resource) => string | undefined>([
  ["{api-group}", ({ apiVersion }) => splitApiVersion(apiVersion).group],
  ["{kind}", ({ kind }) => kind],
  ["{name}", ({ metadata }) => metadata.name],
  ["{namespace}", ({ metadata }) => metadata.namespace],
  ["{crd-group}", (resource) => crdField(resource, "group")],
  ["{crd-kind}", (resource) => crdField(resource, "names", "kind")],
]);

const PLACEHOLDER = /\{[^{}]*\}/g;
const QUALIFIED_NAME = /^(?:[a-z\d](?:[a-z\d.-]*[a-z\d])?\/)?[A-Za-z\d](?:[\w.-]*[A-Za-z\d])?$/;

/** The placeholders in a group's name that this object has no value for. */
export function emptyPlaceholders(group: string, resource: Resource): string[] {
  return (group.match(PLACEHOLDER) ?? []).filter((name) => !PLACEHOLDERS.get(name)?.(resource));
}

/** The group's name for one object, or undefined if a placeholder comes out empty. */
export function fillGroup(group: string, resource: Resource): string | undefined {
  if (!group.includes("{")) return group;
  if (emptyPlaceholders(group, resource).length > 0) return undefined;
  return group.replace(PLACEHOLDER, (name) => PLACEHOLDERS.get(name)?.(resource) ?? "");
}

export function groupFault(group: string): Fault | undefined {
  const unknown = group.match(PLACEHOLDER)?.find((name) => !PLACEHOLDERS.has(name));
  if (unknown !== undefined) {
    return {
      message: `${quote(unknown)} is not a placeholder.`,
      hint: suggest(unknown, [...PLACEHOLDERS.keys()]),
    };
  }
  if (QUALIFIED_NAME.test(group.replace(PLACEHOLDER, "x"))) return undefined;
  return {
    message: `${quote(group)} is not a valid name for a change group.`,
    hint: "Use letters, digits, dots and dashes, as in example.com/database.",
  };
}

/** davit deletes only after everything is applied, so a rule that mixes the two either always or never holds. */
const MEANINGS = new Map<string, Omit<OrderRule, "group"> | "always" | "never">([
  ["upsert before upserting", { operation: "apply", position: "before" }],
  ["upsert after upserting", { operation: "apply", position: "after" }],
  ["delete before deleting", { operation: "delete", position: "before" }],
  ["delete after deleting", { operation: "delete", position: "after" }],
  ["upsert before deleting", "always"],
  ["delete after upserting", "always"],
  ["upsert after deleting", "never"],
  ["delete before upserting", "never"],
]);

/** Reads `upsert after upserting GROUP` and the like. A rule that always holds gives neither rule nor fault. */
export function parseChangeRule(text: string): { rule?: OrderRule; fault?: Fault } {
  const words = text.trim().split(/\s+/);
  const phrase = words.slice(0, 3).join(" ");
  const meaning = MEANINGS.get(phrase);
  const group = words[3];
  if (meaning === undefined || group === undefined || words.length > 4) {
    const hint = "Write four words: upsert|delete before|after upserting|deleting GROUP.";
    return { fault: { message: `${quote(text)} is not a change rule.`, hint } };
  }
  const fault = groupFault(group);
  if (fault) return { fault };
  if (meaning === "always") return {};
  if (meaning !== "never") return { rule: { ...meaning, group } };
  return {
    fault: {
      message: `The rule ${quote(text)} is not honoured: davit deletes only after everything is applied.`,
      hint: "If the old object must go first, remove it in a deploy of its own.",
      warning: true,
    },
  };
}

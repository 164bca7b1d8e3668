import { invalidOption, type Resource, type StringMap } from "@davit/core";
import type { Target } from "@davit/kube";
import {
  type AppId,
  type Group,
  idOfGroup,
  lockName,
  markOf,
  recordName,
  ROLE_LABEL,
  STATE_LABEL,
} from "@davit/plan/internal";
import { CONFIG_MAPS } from "./api-types.ts";

/** On a member's record. The value is the mark of the group. */
export const GROUP_LABEL = "davit.dev/group";

export function labelsOf(app: AppId, role: string): StringMap {
  return { [STATE_LABEL]: markOf(app), [ROLE_LABEL]: role };
}

export function selectorFor(app: AppId, roles: readonly string[]): string {
  return `${STATE_LABEL}=${markOf(app)},${ROLE_LABEL} in (${roles.join()})`;
}

/** The mark of the app whose record, history or lock an object is a part of. */
export const stateOf = (object?: Resource) => object?.metadata.labels?.[STATE_LABEL];

export function appNameIn({ metadata }: Resource): string | undefined {
  const prefix = recordName({ namespace: "", name: "" });
  return metadata.name.startsWith(prefix) ? metadata.name.slice(prefix.length) : undefined;
}

/** The app whose record an object is, if it is one. */
export function appOfRecord(object: Resource): AppId | undefined {
  const [name, { namespace }] = [appNameIn(object), object.metadata];
  return name && namespace && object.metadata.labels?.[ROLE_LABEL] === "record"
    ? { name, namespace }
    : undefined;
}

export function recordTarget(app: AppId): Target {
  return { type: CONFIG_MAPS, namespace: app.namespace, name: recordName(app) };
}

const PROJECT_PREFIX = "davit.project.";

export function projectTarget(group: Group): Target {
  return { type: CONFIG_MAPS, namespace: group.namespace, name: PROJECT_PREFIX + idOfGroup(group).name };
}

export function isProjectRecord({ metadata }: Resource): boolean {
  return metadata.name.startsWith(PROJECT_PREFIX) && metadata.labels?.[ROLE_LABEL] === "project";
}

export function lockTarget(id: AppId, of: "app" | "group" | "project"): Target {
  return { type: CONFIG_MAPS, namespace: id.namespace, name: lockName(id, of) };
}

const LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const NAME = new RegExp(`^${LABEL}(\\.${LABEL})*$`);
const NAMESPACE = new RegExp(`^${LABEL}$`);
const LONGEST_NAME = 200;
const LONGEST_NAMESPACE = 63;

/** Names become object names and label selectors, so nothing else may get that far. */
export function checkName(id: AppId, what: "app" | "group" = "app"): AppId {
  if (id.name.length > LONGEST_NAME || !NAME.test(id.name)) {
    throw invalidOption(
      `${JSON.stringify(id.name)} is not a valid ${what} name.`,
      `Use up to ${LONGEST_NAME} lower-case letters, digits, "-" and ".", with a letter or digit at each end.`,
    );
  }
  checkNamespace(id.namespace);
  return id;
}

export function checkNamespace(namespace: string): void {
  if (namespace.length <= LONGEST_NAMESPACE && NAMESPACE.test(namespace)) return;
  throw invalidOption(
    `${JSON.stringify(namespace)} is not a valid namespace.`,
    `Use up to ${LONGEST_NAMESPACE} lower-case letters, digits and "-", with a letter or digit at each end.`,
  );
}

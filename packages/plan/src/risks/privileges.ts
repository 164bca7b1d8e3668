import {
  arrayAt,
  firstFew,
  groupBy,
  type Json,
  objectAt,
  podTemplatePath,
  stringAt,
  valueAt,
} from "@davit/core";
import { describeFields } from "@davit/diff";
import type { Write } from "../model/change.ts";
import { listed } from "./rule.ts";

/** What a workload's pods may do on their node or at the API server, and could not before. */
export function newPrivileges({ ref, diff }: Write): string | undefined {
  const template = podTemplatePath(ref);
  if (!template) return undefined;
  const path = [...template, "spec"];
  const [before, after] = [diff.before, diff.after].map((side) => valueAt(side, path));
  const gained = gainedPrivileges(before, after);
  // `runAsNonRoot: false` says already that `runAsNonRoot: true` is gone.
  const lost = lostLimits(before, after).filter(
    (limit) => !gained.some((one) => keyOf(one) === keyOf(limit)),
  );
  return (
    [
      gained.length > 0 && `pods get ${firstFew(gained)}`,
      lost.length > 0 && `pods lose ${firstFew(lost)}`,
      listed(describeFields(diff, path).filter(({ name }) => name === "serviceAccountName")),
    ]
      .filter(Boolean)
      .join(", ") || undefined
  );
}

const keyOf = (setting: string) => setting.split(":")[0];

/** By the key of a pod's or a container's setting, whether a value lets it out of its box. */
const PRIVILEGES = new Map<string, (value: Json) => boolean>([
  ...["privileged", "hostNetwork", "hostPID", "hostIPC", "allowPrivilegeEscalation"].map(
    (key) => [key, (value: Json) => value === true] as const,
  ),
  ["hostPath", () => true],
  ["hostPort", (value) => value !== 0],
  ["hostProcess", (value) => value === true],
  ["procMount", (value) => value === "Unmasked"],
  ...["seccompProfile", "appArmorProfile"].map(
    (key) => [key, (value: Json) => stringAt(value, ["type"]) === "Unconfined"] as const,
  ),
  ["runAsUser", (value) => value === 0],
  ["runAsNonRoot", (value) => value === false],
  ["add", () => true],
]);

function privilegesIn(value: Json | undefined, key = ""): string[] {
  if (value === undefined || value === null) return [];
  if (PRIVILEGES.get(key)?.(value)) {
    if (key === "add") return arrayAt(value, []).map((one) => `capability ${one as string}`);
    if (key === "hostPath") return [`hostPath ${stringAt(value, ["path"])}`];
    return [`${key}: ${stringAt(value, ["type"]) ?? (value as string)}`];
  }
  return typeof value === "object"
    ? Object.entries(value).flatMap(([name, item]) => privilegesIn(item as Json, name))
    : [];
}

function gainedPrivileges(before: Json | undefined, after: Json | undefined): string[] {
  const old = groupBy(privilegesIn(before), String);
  return [...groupBy(privilegesIn(after), String)]
    .filter(([name, all]) => all.length > (old.get(name)?.length ?? 0))
    .map(([name]) => name);
}

/** The settings that confine a container, and whose absence does not. */
const LIMITS = Object.entries({
  runAsNonRoot: true,
  allowPrivilegeEscalation: false,
  readOnlyRootFilesystem: true,
  automountServiceAccountToken: false,
  hostUsers: false,
});

/** By each container's name, the limits that hold for it. It has its pod's, unless it sets its own. */
function limitsIn(pod: Json | undefined): Map<string | undefined, string[]> {
  const containers = ["initContainers", "containers"].flatMap((list) => arrayAt(pod, [list]));
  return new Map(
    containers.map((container) => {
      const settings = {
        ...objectAt(pod, []),
        ...objectAt(pod, ["securityContext"]),
        ...objectAt(container, ["securityContext"]),
      };
      const dropped = arrayAt(settings, ["capabilities", "drop"]);
      const limits = [
        ...LIMITS.flatMap(([key, value]) => (settings[key] === value ? `${key}: ${value}` : [])),
        ...(settings.seccompProfile ? ["seccompProfile"] : []),
        ...(dropped.includes("ALL") ? ["capabilities.drop: ALL"] : []),
      ];
      return [stringAt(container, ["name"]), limits];
    }),
  );
}

/** A container that goes takes its limits along, so only those that stay count. */
function lostLimits(before: Json | undefined, after: Json | undefined): string[] {
  const next = limitsIn(after);
  const lost = [...limitsIn(before)].flatMap(([name, limits]) =>
    limits.filter((limit) => next.get(name)?.includes(limit) === false),
  );
  return [...new Set(lost)];
}

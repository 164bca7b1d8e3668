import {
  arrayAt,
  type FieldPath,
  formatRef,
  kindKey,
  type Problem,
  type Resource,
  stringAt,
  valueAt,
  withoutControls,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { Plan } from "@davit/plan";
import { CRDS } from "../api-types.ts";
import { targetOf } from "../requests.ts";
import { narrowings } from "./schema-changes.ts";
import { writtenBy } from "./written.ts";

interface Hazard {
  /** A clause about the CRD. */
  readonly what: string;
  readonly hint: string;
  readonly field: FieldPath;
}

/** Whether the plan's CRDs still fit the objects that are stored under the live ones. */
export async function checkCrdUpgrades(
  cluster: Cluster,
  plan: Plan,
  { signal }: { signal?: AbortSignal },
): Promise<Problem[]> {
  const upgrades = writtenBy(plan).filter(({ ref, isNew }) => !isNew && kindKey(ref) === kindKey(CRDS));
  const problems = await Promise.all(
    upgrades.map(async ({ ref, desired, source }) => {
      const live = await cluster.get(targetOf({ type: CRDS, ref }), { signal });
      return (live ? hazardsOf(live, desired) : []).map(({ what, hint, field }): Problem => {
        const message = `${formatRef(ref)} ${withoutControls(what)}.`;
        return { code: "PREFLIGHT", message, hint, ref, source, field };
      });
    }),
  );
  return problems.flat();
}

const SCOPE = ["spec", "scope"];
const VERSIONS = ["spec", "versions"];
const SCHEMA = ["schema", "openAPIV3Schema"];

export function hazardsOf(live: Resource, desired: Resource): Hazard[] {
  return [...scopeChange(live, desired), ...droppedVersions(live, desired), ...schemaChanges(live, desired)];
}

function scopeChange(live: Resource, desired: Resource): Hazard[] {
  const [before, after] = [stringAt(live, SCOPE), stringAt(desired, SCOPE)];
  if (before === after) return [];
  const hint = "Keep the scope, or define a new kind and move the objects to it.";
  return [{ what: `changes its scope from ${before} to ${after}`, hint, field: SCOPE }];
}

function droppedVersions(live: Resource, desired: Resource): Hazard[] {
  const kept = new Set(arrayAt(desired, VERSIONS).map((version) => stringAt(version, ["name"])));
  return arrayAt(live, ["status", "storedVersions"])
    .filter((name) => typeof name === "string")
    .filter((name) => !kept.has(name))
    .map((name) => ({
      what: `drops version ${name}, in which objects may be stored`,
      hint: "Keep it until its objects are migrated and it is out of status.storedVersions.",
      field: VERSIONS,
    }));
}

function schemaChanges(live: Resource, desired: Resource): Hazard[] {
  const old = new Map(
    arrayAt(live, VERSIONS).map((version) => [stringAt(version, ["name"]), valueAt(version, SCHEMA)]),
  );
  return arrayAt(desired, VERSIONS).flatMap((version, index) => {
    const name = stringAt(version, ["name"]);
    return narrowings(old.get(name), valueAt(version, SCHEMA)).map(({ what, path }) => ({
      what: `${what} in version ${name}`,
      hint: "Stored objects may no longer fit. Make the change in a new version, or deploy without this check.",
      field: [...VERSIONS, index, ...SCHEMA, ...path],
    }));
  });
}

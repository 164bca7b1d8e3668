import { type ManagedFields, type Resource, valueAt } from "@davit/core";
import { FIELD_MANAGER, type Handover } from "@davit/plan";
import { type ObjectSelector, selects } from "./selectors.ts";

/** What earlier writers left on an object, to be removed unless the manifest declares it. */
export interface Cleanup {
  readonly labels?: readonly string[];
  readonly annotations?: readonly string[];
  /** Their fields become ours. Entries for a subresource never match. */
  readonly fieldManagers?: readonly {
    /** The start of a manager's name, or with `exact` all of it. */
    readonly name: string;
    readonly exact?: boolean;
    /** By default, both. */
    readonly operation?: "Apply" | "Update";
  }[];
  /** Objects that are not cleaned up, by their manifest or as they are. */
  readonly exclusions?: ObjectSelector;
}

/** Undefined if there is nothing to clean up, so that the object can be unchanged. */
export function handoverFor(
  desired: Resource,
  live: Resource,
  { cleanup = {}, migrateApiVersion }: { cleanup?: Cleanup; migrateApiVersion?: boolean },
): Handover | undefined {
  const asked = selects(cleanup.exclusions, desired, live) ? {} : cleanup;
  const fields = (["labels", "annotations"] as const)
    .flatMap((place) => (asked[place] ?? []).map((key) => ["metadata", place, key]))
    .filter((path) => valueAt(live, path) !== undefined && valueAt(desired, path) === undefined);

  const entries = live.metadata.managedFields ?? [];
  const theirs = entries.filter(
    (entry) => !(entry.manager === FIELD_MANAGER && entry.operation === "Apply") && !entry.subresource,
  );
  const matches = ({ manager = "", operation }: ManagedFields) =>
    asked.fieldManagers?.some(
      (rule) =>
        (rule.exact ? manager === rule.name : manager.startsWith(rule.name)) &&
        (rule.operation ?? operation) === operation,
    );
  const managers = [...new Set(theirs.filter(matches).map(({ manager = "" }) => manager))];
  const spared = theirs
    .filter((entry) => managers.includes(entry.manager ?? "") && !matches(entry))
    .map(({ manager, operation }) => ({ manager, operation }));

  const migrates = migrateApiVersion && entries.some(({ apiVersion }) => apiVersion !== desired.apiVersion);
  if (fields.length + managers.length === 0 && !migrates) return undefined;
  return { managers, fields, spared, apiVersion: migrates ? desired.apiVersion : undefined };
}

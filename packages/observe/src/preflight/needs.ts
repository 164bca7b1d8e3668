import { type ApiType, formatRef, kindKey, type Ref, refKey, type Source } from "@davit/core";
import { type AppId, type Change, lockName, type Plan, recordName } from "@davit/plan/internal";
import { CONFIG_MAPS } from "../api-types.ts";
import type { Right } from "./rights.ts";

/** The rights that one part of a plan takes. */
export interface Need {
  /** `create Deployment/web (shop)`. */
  readonly purpose: string;
  readonly rights: readonly Right[];
  readonly ref: Ref;
  readonly source?: Source;
}

/** An apply is a patch, and one that makes the object is checked as a create too. */
const VERBS = new Map([
  ["create", ["create", "patch"]],
  ["update", ["patch"]],
  ["adopt", ["patch"]],
  ["import", ["patch"]],
  ["recreate", ["delete", "create", "patch"]],
  ["delete", ["delete"]],
  ["release", ["patch"]],
]);

/** A plan that writes nothing takes no lock and leaves the record alone, so it needs nothing. */
export function needsOf({ apps, changes, group }: Plan): Need[] {
  const plurals = new Map(
    apps.flatMap(({ record }) => record.entries.map(({ ref, plural }) => [refKey(ref), plural])),
  );
  const objects = changes.flatMap((change) => needOf(change, plurals.get(refKey(change.ref))));
  const retired = apps.flatMap(({ record }) => record.retiring ?? []);
  const isIdle =
    retired.length === 0 &&
    !changes.some(({ op }) => VERBS.has(op)) &&
    !apps.some(({ remove, unsettled }) => remove || unsettled);
  if (isIdle) return [];
  const stored = apps.filter(({ record }) => !record.unstored);
  return [
    ...objects,
    ...retired.map(({ ref, plural }) => need(`retire ${formatRef(ref)}`, { ref, plural, verbs: ["delete"] })),
    ...(group ? [lockNeed(group, "group")] : []),
    ...stored.flatMap(({ record: { app, revision }, remove }) => [
      lockNeed(app, "app"),
      need(`keep the record of app ${app.name}`, {
        ...placeOf(CONFIG_MAPS, app.namespace, recordName(app)),
        verbs: [...(revision === undefined ? ["create"] : []), "update", ...(remove ? ["delete"] : [])],
        isPosted: true,
      }),
    ]),
  ];
}

function needOf(change: Change, recordedPlural: string | undefined): Need[] {
  const { op, ref } = change;
  const verbs = VERBS.get(op);
  const plural = "type" in change ? change.type.plural : recordedPlural;
  if (!verbs || plural === undefined || (change.op === "release" && !change.unmark)) return [];
  const source = "source" in change ? change.source : undefined;
  const isCleared = "hook" in change && change.hook !== undefined && change.hook.deleteAfter.length > 0;
  const all = isCleared ? [...new Set([...verbs, "delete"])] : verbs;
  return [{ ...need(`${op} ${formatRef(ref)}`, { ref, plural, verbs: all }), source }];
}

function lockNeed(id: AppId, of: "app" | "group"): Need {
  return need(`lock ${of} ${id.name}`, {
    ...placeOf(CONFIG_MAPS, id.namespace, lockName(id, of)),
    // One that cannot be deleted expires.
    verbs: ["get", "create", "update"],
    isPosted: true,
  });
}

function placeOf({ group, kind, plural }: ApiType, namespace: string, name: string) {
  return { ref: { group, kind, namespace, name }, plural };
}

interface Access {
  readonly ref: Ref;
  readonly plural: string;
  readonly verbs: readonly string[];
  /** It is made by a POST, whose URL has no name for a rule's `resourceNames` to match. */
  readonly isPosted?: boolean;
}

function need(purpose: string, { ref, plural, verbs, isPosted }: Access): Need {
  // The server authorizes a request for a Namespace as one inside it.
  const namespace = kindKey(ref) === "Namespace" ? ref.name : ref.namespace;
  const rights = verbs.map((verb) => ({
    verb,
    group: ref.group,
    resource: plural,
    namespace,
    name: isPosted && verb === "create" ? "" : ref.name,
  }));
  return { purpose, rights, ref };
}

import { writeFile } from "node:fs/promises";
import { compareText, hasCode, refKey } from "@davit/core";
import { type AppId, type ApplyResult, history, isWrite, type Plan, type Revision } from "@davit/sdk";
import { badOption } from "../../output/problems.ts";
import type { Context } from "../context.ts";
import type { DEPLOY_FLAGS } from "../flags/write.ts";
import { descriptionOf, type Scene } from "./change-rows.ts";
import { namespaceCell, type Row } from "./table.ts";

const UPDATE = { op: "update", wait_to: "reconcile" };
const DELETE = { op: "delete", wait_to: "delete" };

const ROWS_BY_OP: Readonly<Record<string, Row>> = {
  create: { op: "create", wait_to: "reconcile" },
  update: UPDATE,
  adopt: UPDATE,
  recreate: UPDATE,
  import: { op: "update" },
  delete: DELETE,
  release: DELETE,
};

/** How Go writes a time that is not set. */
const NEVER = "0001-01-01T00:00:00Z";

export function changeName({ name }: AppId, { number }: Revision): string {
  return `${name}-change-${number}`;
}

/** A revision in the shape of kapp's change record. */
export function changeOf(revision: Revision) {
  const { outcome, startedAt, finishedAt, namespaces } = revision;
  return {
    startedAt,
    finishedAt,
    successful: outcome === "running" ? undefined : outcome === "succeeded",
    description: revision.description ?? describeNative(revision),
    namespaces: namespaces.map(namespaceCell),
  };
}

/** davit's own commands note only counts, and wait unless they are told not to. */
function describeNative({ action, counts }: Revision): string {
  if (action === "delete") return action;
  const rows = Object.entries(ROWS_BY_OP).flatMap(([op, row]) =>
    Array.from({ length: counts[op] ?? 0 }, () => row),
  );
  return descriptionOf(rows, action === "deploy" ? "update" : action);
}

/** How a run ended, well or not. A diff run has no result. */
export interface Ending {
  readonly plan: Plan;
  readonly live: Scene["live"];
  readonly result?: ApplyResult;
}

/** `--app-metadata-file-output`: what kapp keeps in its record. Of a group, the last member's. */
export async function writeMetadata(
  { flags, connect }: Context<typeof DEPLOY_FLAGS>,
  ending: Ending,
): Promise<void> {
  const file = flags["app-metadata-file-output"];
  const record = ending.plan.apps.findLast(({ remove }) => !remove)?.record;
  if (file === "" || !record) return;
  const { app, labelling } = record;
  const options = { app: app.name, namespace: app.namespace };
  // A run may leave no record of a new app. There is no signal, since an interrupted run writes the file too.
  const stored = ending.result && (await history(await connect(), options).catch(unlessNotFound));
  const latest = (stored ?? record.history)?.at(-1);
  const change = latest && changeOf(latest);
  const types = typesIn(app, ending).sort(
    (left, right) => compareText(left.group, right.group) || compareText(left.kind, right.kind),
  );
  const versions = distinct(types.map(({ group, version }) => ({ Group: group, Version: version })));
  const text = JSON.stringify({
    labelKey: labelling?.key,
    labelValue: labelling?.value,
    lastChangeName: latest && changeName(app, latest),
    lastChange: {
      ...change,
      startedAt: change?.startedAt ?? NEVER,
      finishedAt: change?.finishedAt ?? NEVER,
      namespaces: change?.namespaces.length ? change.namespaces : undefined,
    },
    usedGVs: versions.length > 0 ? versions : undefined,
    usedGKs: distinct(types.map(({ group, kind }) => ({ Group: group, Kind: kind }))),
  });
  await writeFile(file, text).catch(({ code }: NodeJS.ErrnoException) => {
    throw badOption(`${file} cannot be written (${code}).`, "Check --app-metadata-file-output.");
  });
}

function unlessNotFound(error: unknown): undefined {
  if (!hasCode(error, "APP_NOT_FOUND")) throw error;
  return undefined;
}

/** Those of the objects that the app may have now. */
function typesIn({ name }: AppId, { plan, live, result }: Ending) {
  const gone = new Set(
    (result ? [...result.deleted, ...result.terminating, ...result.released.map(({ ref }) => ref)] : []).map(
      refKey,
    ),
  );
  return plan.changes.flatMap((change) => {
    const key = refKey(change.ref);
    const isWritten = result !== undefined && isWrite(change);
    const apiVersion = isWritten ? change.desired.apiVersion : live.get(key)?.apiVersion;
    if (change.app !== name || gone.has(key) || apiVersion === undefined) return [];
    return { group: change.ref.group, kind: change.ref.kind, version: apiVersion.replace(/^.*\//, "") };
  });
}

function distinct<Item>(items: readonly Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

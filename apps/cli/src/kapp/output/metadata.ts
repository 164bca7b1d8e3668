import { writeFile } from "node:fs/promises";
import { type AppId, history, type Plan, type Revision } from "@davit/sdk";
import type { Context } from "../context.ts";
import type { DEPLOY_FLAGS } from "../flags/write.ts";
import { opCounts } from "./changes.ts";
import { badOption } from "../../output/problems.ts";
import { namespaceCell } from "./table.ts";

const OPS_BY_KAPP_OP = new Map([
  ["create", ["create"]],
  ["update", ["update", "adopt", "recreate", "import"]],
  ["delete", ["delete", "release"]],
]);

export function changeName({ name }: AppId, { number }: Revision): string {
  return `${name}-change-${number}`;
}

/** A revision in the shape of kapp's change record. */
export function changeOf({ action, outcome, startedAt, finishedAt, counts, namespaces }: Revision) {
  const count = (op: string) =>
    (OPS_BY_KAPP_OP.get(op) ?? []).reduce((sum, ours) => sum + (counts[ours] ?? 0), 0);
  return {
    startedAt,
    finishedAt,
    successful: outcome === "running" ? undefined : outcome === "succeeded",
    description: `${action === "deploy" ? "update" : action}: Op: ${opCounts(count)}`,
    namespaces: namespaces.map(namespaceCell),
  };
}

/** `--app-metadata-file-output`: what kapp keeps in its record. Of a group, the last member's. */
export async function writeMetadata(
  { flags, io, connect }: Context<typeof DEPLOY_FLAGS>,
  plan: Plan,
): Promise<void> {
  const file = flags["app-metadata-file-output"];
  const record = plan.apps.findLast(({ remove }) => !remove)?.record;
  if (file === "" || !record) return;
  const { app, labelling, entries } = record;
  const wasWritten = !flags["diff-run"] && entries.length > 0;
  const options = { app: app.name, namespace: app.namespace, signal: io.signal };
  const latest = (wasWritten ? await history(await connect(), options) : record.history)?.at(-1);
  const types = plan.changes.flatMap((change) =>
    change.app === app.name && "type" in change ? [change.type] : [],
  );
  const text = JSON.stringify({
    labelKey: labelling?.key,
    labelValue: labelling?.value,
    lastChangeName: latest && changeName(app, latest),
    lastChange: latest && changeOf(latest),
    usedGVs: distinct(types.map(({ group, version }) => ({ Group: group, Version: version }))),
    usedGKs: distinct(entries.map(({ ref }) => ({ Group: ref.group, Kind: ref.kind }))),
  });
  await writeFile(file, text).catch(({ code }: NodeJS.ErrnoException) => {
    throw badOption(`${file} cannot be written (${code}).`, "Check --app-metadata-file-output.");
  });
}

function distinct<Item>(items: readonly Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

import { refKey, refOf } from "@davit/core";
import { builtInConfig, diff, formatYaml, isConfigDocument, KAPP_VERSION, type Resource } from "@davit/sdk";
import manifest from "../../../package.json" with { type: "json" };
import type { Action, Context } from "../context.ts";
import { resourceFilter } from "../filters.ts";
import type { TTY } from "../flags/common.ts";
import type { TOOLS_DIFF, TOOLS_INSPECT } from "../flags/read.ts";
import { load } from "../input.ts";
import { objectCells } from "../output/cells.ts";
import { changesTable } from "../output/change-rows.ts";
import { showDiffs } from "../output/changes.ts";
import { byName, rawYaml, resourcesTable } from "../output/resources.ts";

export const version: Action<typeof TTY> = ({ ui }) =>
  ui.block(`kapp version ${KAPP_VERSION}\ndavit ${manifest.version}\n`);

export const deployConfig: Action<typeof TTY> = ({ ui }) => ui.block(`---\n${formatYaml(builtInConfig())}`);

export const inspectFiles: Action<typeof TOOLS_INSPECT> = async (context) => {
  const { flags, ui } = context;
  const filter = resourceFilter(flags);
  const resources = (await read(flags.file, context)).filter((resource) => filter?.(resource) ?? true);
  if (flags.raw) for (const resource of resources) ui.block(rawYaml(resource));
  else
    ui.table(
      resourcesTable(
        flags.file.map((file) => (file === "-" ? "stdin" : `file '${file}'`)).join(", "),
        resources.toSorted(byName).map(objectCells),
      ),
    );
};

export const diffFiles: Action<typeof TOOLS_DIFF> = async (context) => {
  const { flags, ui } = context;
  const byKey = (resources: readonly Resource[]) =>
    new Map(resources.map((one) => [refKey(refOf(one)), one]));
  const after = byKey(await read(flags.file, context));
  const before = byKey(await read(flags.file2, context));
  const changes = [...new Map([...before, ...after])]
    .map(([key, resource]) => ({
      row: {
        ...objectCells(resource),
        op: before.has(key) && after.has(key) ? "update" : after.has(key) ? "create" : "delete",
      },
      ref: refOf(resource),
      diff: diff(before.get(key), after.get(key)),
    }))
    .filter((change) => change.diff.fields.length > 0);
  showDiffs(ui, changes, { lines: flags.changes, yaml: flags["changes-yaml"], context: flags.context });
  if (flags.summary) ui.table(changesTable(changes.map(({ row }) => row)));
};

async function read(files: readonly string[], context: Context): Promise<Resource[]> {
  const { resources: manifests } = await load(files, context);
  return manifests
    .map(({ resource }) => resource)
    .filter(({ apiVersion, kind }) => !isConfigDocument(apiVersion, kind));
}

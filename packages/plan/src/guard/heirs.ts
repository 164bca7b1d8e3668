import type { Labelling } from "@davit/config";
import { refKey, uidOf } from "@davit/core";
import { baseKeyOf } from "../lifecycle/versions.ts";
import { markOf, markOn } from "../model/mark.ts";
import type { AppId } from "../model/record.ts";
import type { World } from "../model/world.ts";
import type { Draft } from "../writes/draft.ts";
import type { Candidate } from "./gate.ts";

type Listed = Candidate & { readonly labelling?: Labelling; readonly giver?: AppId };

/** An old version follows its manifest to another app, and what a chart has found follows the chart. Both are imported there. */
export function withHeirs(
  listed: readonly Listed[],
  drafts: readonly Draft[],
  { records, inputs }: Pick<World, "records" | "inputs">,
): readonly Listed[] {
  if (records.length < 2) return listed;
  const byBase = new Map(drafts.flatMap(({ app, basedOn }) => (basedOn ? [[refKey(basedOn), app]] : [])));
  const byKey = new Map(
    inputs.flatMap(({ app, sparedOfOthers = [] }) => sparedOfOthers.map((ref) => [refKey(ref), app])),
  );
  const known = new Set(listed.map(({ app, live }) => `${app.name} ${uidOf(live)}`));
  return listed.flatMap((one): Listed | [] => {
    const { app, entry, live } = one;
    const heir = byBase.get(baseKeyOf(entry.ref) ?? "") ?? byKey.get(refKey(entry.ref));
    if (!heir || heir.name === app.name) return one;
    // A run that was cut short has left it in both records.
    if (known.has(`${heir.name} ${uidOf(live)}`)) return [];
    if (entry.uid !== uidOf(live) || markOn(live) !== markOf(app)) return one;
    const labelling = records.find((record) => record.app.name === heir.name)?.labelling;
    return { app: heir, entry: { ...entry, from: markOf(app) }, live, labelling, giver: app };
  });
}

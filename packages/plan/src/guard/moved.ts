import type { Labelling } from "@davit/config";
import { refKey, uidOf } from "@davit/core";
import { baseKeyOf } from "../lifecycle/versions.ts";
import { markOf, markOn } from "../model/mark.ts";
import type { AppId } from "../model/record.ts";
import type { World } from "../model/world.ts";
import type { Draft } from "../writes/draft.ts";
import type { Candidate } from "./gate.ts";

type Listed = Candidate & { readonly labelling?: Labelling; readonly movedFrom?: AppId };

/** An old version follows its manifest to another app, and what a chart has found follows the chart. Both are imported there. */
export function withMovedObjects(
  listed: readonly Listed[],
  drafts: readonly Draft[],
  { records, inputs }: Pick<World, "records" | "inputs">,
): readonly Listed[] {
  if (records.length < 2) return listed;
  const byBase = new Map(drafts.flatMap(({ app, basedOn }) => (basedOn ? [[refKey(basedOn), app]] : [])));
  const byKey = new Map(
    inputs.flatMap(({ app, sparedOfOthers = [] }) => sparedOfOthers.map((ref) => [refKey(ref), app])),
  );
  const hasMark = ({ app, entry, live }: Listed) => entry.uid === uidOf(live) && markOn(live) === markOf(app);
  const marked = new Set(listed.filter(hasMark).map(({ live }) => uidOf(live)));
  return listed.flatMap((one): Listed | [] => {
    const { app, entry, live } = one;
    const target = byBase.get(baseKeyOf(entry.ref) ?? "") ?? byKey.get(refKey(entry.ref));
    if (!target) return one;
    // A run that was cut short has left it in both records. Its mark says whose it is.
    if (!hasMark(one)) return marked.has(uidOf(live)) ? [] : one;
    if (target.name === app.name) return one;
    const labelling = records.find((record) => record.app.name === target.name)?.labelling;
    return { app: target, entry: { ...entry, from: markOf(app) }, live, labelling, movedFrom: app };
  });
}

import { refKey, refOf } from "@davit/core";
import { makePlan } from "../src/index.ts";
import { prepare } from "../src/input/prepare.ts";
import { indexRecords } from "../src/records/ownership.ts";
import { draftOf } from "../src/writes/draft-of.ts";
import { mergeLocally } from "../src/writes/merge.ts";
import { print, titleOf, worldOf } from "./support.ts";

/**
 * As `planOf`, with the manifests prepared first. The scene may also hold `versions` (the number for each title),
 * `outOfScope` (titles), and the options of a draft.
 */
export function preparedPlanOf(scene) {
  const world = worldOf(scene);
  const { records, live } = world;
  const wanted = world.tried.map(
    ({ draft: { app, ref, type, served, source, desired, policy, treatment } }) => ({
      app,
      ref,
      type,
      served,
      source,
      desired,
      policy,
      treatment,
    }),
  );
  const versions = new Map(
    wanted.flatMap(({ ref }) =>
      scene.versions?.[titleOf(ref)] ? [[refKey(ref), scene.versions[titleOf(ref)]]] : [],
    ),
  );
  const index = indexRecords(records);
  const tried = prepare(wanted, { records, live, versions, nowMs: 0, edit: scene.edit }).map((object) => {
    const draft = draftOf(object, live.get(refKey(object.ref)) ?? undefined, index, scene);
    const preview = draft.live ? mergeLocally(draft.rebased, draft.live, draft) : draft.desired;
    return {
      draft,
      dryRun: draft.needsDryRun ? { outcome: "accepted", preview, handover: draft.handover } : undefined,
    };
  });
  const outside = [...live.values()].filter((one) => one && scene.outOfScope?.includes(titleOf(refOf(one))));
  const outOfScope = scene.outOfScope && new Set(outside.map(({ metadata }) => metadata.uid));
  return makePlan({ ...world, tried, outOfScope }, scene);
}

export const preparedOps = (scene) => preparedPlanOf(scene).changes.map(print);

import { treatmentOf } from "@davit/config";
import { groupBy, type Problem, refKey, throwIfAny } from "@davit/core";
import { CREATE_NAMESPACE } from "../input/namespaces.ts";
import type { AppInput } from "../input/wanted.ts";
import { jobOutcome } from "../lifecycle/jobs.ts";
import { baseKeyOf } from "../lifecycle/versions.ts";
import type { Consent } from "../model/intent.ts";
import type { MassDelete } from "../model/plan.ts";
import type { AppRecord } from "../model/record.ts";
import type { World } from "../model/world.ts";
import type { Draft } from "../writes/draft.ts";
import { blankFileProblems } from "./blank-files.ts";
import type { Undeclared } from "./candidates.ts";
import { countSuperseded, versionsAmong } from "./superseded.ts";

/** Input with no objects. A run is refused for it whether or not anything would be pruned. */
export function emptyInputProblems(inputs: readonly AppInput[]): Problem[] {
  return inputs
    .filter(({ manifests }) => manifests.length === 0)
    .map(({ app, blank = [] }) => ({
      code: "EMPTY_INPUT",
      message: `The input of app ${app.name} has no objects${blank.length > 0 ? `: ${blank.join(", ")}` : ""}.`,
      hint: "If a render step failed, mend it. To really make the app empty, pass --allow-empty.",
    }));
}

/** Throws if a blank file may explain the deletes. Returns the mass delete that still lacks consent, if there is one. */
export function checkShrinking(
  world: World,
  { undeclared, doomed }: { undeclared: readonly Undeclared[]; doomed: readonly Undeclared[] },
  { allowEmpty = false, allowMassDelete = false }: Consent,
): MassDelete | undefined {
  const { records } = world;
  const inputs = world.inputs.filter(({ isEnding }) => !isEnding);
  // An empty input only gets this far with consent of its own.
  const emptied = new Set(
    inputs.filter(({ manifests }) => manifests.length === 0 && !world.undoing).map(({ app }) => app.name),
  );
  const pruned = oneOfEach(doomed.filter(({ app }) => !emptied.has(app.name)));
  if (pruned.length === 0 && !inputs.some(({ blank }) => blank?.length)) return undefined;
  if (allowEmpty !== true) {
    throwIfAny(
      inputs
        .filter(({ app, blank }) => blank?.length && !emptied.has(app.name))
        .flatMap((input) =>
          blankFileProblems(
            input,
            records.find(({ app }) => app.name === input.app.name),
            pruned.length,
          ),
        ),
    );
  }
  if (allowMassDelete) return undefined;

  const ownerOf = ({ app, movedFrom = app }: Undeclared) => movedFrom.name;
  const [lacking, lost] = [undeclared, pruned].map((some) => groupBy(some, ownerOf));
  const wanted = indexWanted(world);
  const shrinking = records.flatMap((record) => {
    const { name } = record.app;
    return (
      shrinkageOf(record, wanted, { undeclared: lacking?.get(name) ?? [], pruned: lost?.get(name) ?? [] }) ??
      []
    );
  });
  const sum = (key: "count" | "recorded") => shrinking.reduce((total, one) => total + one[key], 0);
  const apps =
    records.length > 1 || world.group?.environment ? { apps: shrinking.map(({ app }) => app) } : {};
  return shrinking.length > 0 ? { count: sum("count"), recorded: sum("recorded"), ...apps } : undefined;
}

/** The versions of one manifest count as one object, and as none while the manifest is wanted. */
function oneOfEach(objects: readonly Undeclared[]): Undeclared[] {
  const manifestOf = ({ entry: { ref }, live }: Undeclared) =>
    (treatmentOf(live).versioned && baseKeyOf(ref)) || refKey(ref);
  const dropped = objects.filter(({ superseded }) => !superseded);
  return [...groupBy(dropped, manifestOf).values()].map(([first]) => first);
}

function indexWanted({ tried, inputs }: World) {
  // A Namespace that davit has made is wanted whatever the input has lost.
  const drafts = tried.map(({ draft }) => draft).filter(({ source }) => source.file !== CREATE_NAMESPACE);
  return {
    ending: new Set(inputs.filter(({ isEnding }) => isEnding).map(({ app }) => app.name)),
    byOwner: groupBy(drafts, (draft) =>
      draft.live && draft.ownership.is === "recorded" ? draft.ownership.app.name : undefined,
    ),
    absent: new Map(drafts.filter(({ live }) => !live).map((draft) => [refKey(draft.ref), draft])),
    versionsOf: versionsAmong(drafts),
  };
}

const FEWEST_FOR_MASS_DELETE = 3;

/** Present if an app's prunes look like lost input rather than an edit. What has moved or has a newer version lives on. */
function shrinkageOf(
  { app, entries }: AppRecord,
  { ending, byOwner, absent, versionsOf }: ReturnType<typeof indexWanted>,
  { undeclared, pruned }: { undeclared: readonly Undeclared[]; pruned: readonly Undeclared[] },
): { app: string; count: number; recorded: number } | undefined {
  const counted = pruned.filter(({ live }) => !jobOutcome(live));
  if (counted.length === 0) return undefined;
  const isWanted = (draft: Draft) => !ending.has(app.name) || draft.app.name !== app.name;
  const listed = new Map(entries.map((entry) => [refKey(entry.ref), entry]));
  const returning = [...listed].flatMap(([key, { uid }]) => (uid && absent.get(key)) || []);
  const stillWanted = [...(byOwner.get(app.name) ?? []), ...returning].filter(isWanted).length;
  const lacking = oneOfEach(undeclared);
  const newer = (some: readonly Undeclared[]) =>
    countSuperseded(some, (ref) => versionsOf(ref).filter(isWanted));
  const count = counted.length - newer(counted);
  const recorded = stillWanted + lacking.length - (pruned.length - counted.length);

  const livesOn =
    stillWanted + newer(lacking) > 0 || undeclared.some(({ retained, superseded }) => retained || superseded);
  // An object that an earlier run held was dropped then, and now only follows.
  const isAll = !livesOn && counted.some(({ entry }) => !listed.get(refKey(entry.ref))?.held);
  const isMost = count >= FEWEST_FOR_MASS_DELETE && count * 2 > recorded;
  return isAll || isMost ? { app: app.name, count, recorded } : undefined;
}

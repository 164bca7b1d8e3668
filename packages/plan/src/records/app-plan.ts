import { defaultPolicy } from "@davit/config";
import { cached, compareRefs, equalJson } from "@davit/core";
import { blankFilesOf } from "../guard/blank-files.ts";
import type { Undeclared } from "../guard/candidates.ts";
import type { AppInput } from "../input/wanted.ts";
import { storedHooksOf } from "../lifecycle/stored-hooks.ts";
import { isSameGroup, membershipOf } from "../model/group.ts";
import type { AppPlan, Assumptions } from "../model/plan.ts";
import type { AppRecord, Entry, Snapshot } from "../model/record.ts";
import type { PlanRequest, Undo } from "../model/request.ts";
import type { World } from "../model/world.ts";
import { beforeRun } from "../undo/choose.ts";
import type { Undoable } from "../undo/undoable.ts";
import type { Draft } from "../writes/draft.ts";
import { withoutUnknown } from "../writes/unknown-fields.ts";
import { openingRecord } from "./entries.ts";
import { isUnfinishedUndo, needsGoodRevision } from "./history.ts";

/** What has been decided for the whole run. The maps are by the name of an app. */
interface Decisions extends Pick<Undoable, "irreversible"> {
  readonly world: World;
  readonly inputs: ReadonlyMap<string, AppInput>;
  readonly removed: ReadonlySet<string>;
  readonly undeclared: readonly Undeclared[];
  readonly drafts: ReadonlyMap<string, readonly Draft[]>;
  readonly entries: ReadonlyMap<string, readonly Entry[]>;
  readonly assumptions: ReadonlyMap<string, Assumptions>;
}

/** What becomes of one app's record and history. */
export function appPlanOf(
  stored: AppRecord,
  { world, inputs, removed, undeclared, drafts, entries, assumptions, irreversible }: Decisions,
  request: Pick<PlanRequest, "action" | "undo" | "group" | "predecessors" | "consent" | "fromHelm">,
): AppPlan {
  const { action, undo, group, predecessors, consent } = request;
  const { name } = stored.app;
  const input = inputs.get(name);
  const policy = input?.policy ?? defaultPolicy;
  const partial = world.outOfScope !== undefined || input?.spared === "all";
  const needsRevision =
    action === "undo"
      ? isUnfinishedUndo(stored)
      : input !== undefined && (input.isRevised === true || needsGoodRevision(stored, partial));
  const fromHelm = request.fromHelm?.get(name);
  // An adoption comes with no Config, so the rules of the last deploy stand.
  const isDeployed = action === "deploy" || action === "rollback";
  const ruled = input && isDeployed ? { ...stored, waitRules: policy.waitRules } : stored;
  const wasHeld = ({ app, entry }: Undeclared) =>
    world.records.some((one) => one.app.name === app.name && heldIn(one).has(entry.uid));
  const isWhole = () =>
    undeclared.every(
      (one) =>
        one.superseded ||
        one.entry.inherited ||
        wasHeld(one) ||
        (consent?.allowEmpty === true && !one.retained),
    );
  const blank =
    input && action === "deploy"
      ? blankFilesOf(input, stored, !!input.blank?.length && isWhole())
      : stored.blank;
  const record = equalJson(blank ?? [], stored.blank ?? [])
    ? ruled
    : ({ ...ruled, blank, amended: true } as const);
  const aside = world.setAside?.get(name) ?? [];
  const remove = aside.length === 0 && removed.has(name);
  const former =
    group?.environment && !undo?.objects && undo?.runs.find((run) => run.app.name === name)?.journal.record;
  const leaves = former && !isSameGroup(former.project, group) ? true : undefined;
  const membership =
    former && leaves ? { group: former.group, project: former.project } : group && membershipOf(group);
  return {
    ...openingRecord(
      { ...record, entries: [...record.entries, ...aside] },
      [...aside, ...(world.undoing?.hidden.get(name) ?? []), ...(entries.get(name) ?? [])],
      {
        membership,
        partial: partial && !remove,
        needsRevision,
      },
    ),
    ...world.members?.get(name),
    leaves,
    irreversible: irreversible?.has(name) || undefined,
    assumes: assumptions.get(name),
    remove,
    policy,
    takeovers: predecessors?.get(name)?.map(({ description }) => description) ?? [],
    // A delete of a part leaves the rest as a state to return to.
    snapshot:
      remove || action === "undo" || action === "hooks"
        ? undefined
        : action === "adopt" && fromHelm
          ? { ...fromHelm, partial }
          : {
              resources: declaredIn(drafts.get(name) ?? []),
              policy,
              partial,
              hooks: input && storedHooksOf(input),
              chart: input?.chart && {
                ...input.chart.info,
                values: input.chart.values,
                encrypted: input.chart.encrypted,
              },
            },
    isRevised: input?.isRevised || undefined,
    earlier: action === "deploy" ? fromHelm : undefined,
    generated: input?.generated,
    notes: input?.chart?.notes,
    undo: undo && undoOf(stored, undo, world),
  };
}

const HELD = new WeakMap<AppRecord, Set<string | undefined>>();
/** The uids of what a record holds. */
const heldIn = (record: AppRecord) =>
  cached(HELD, record, () => new Set(record.entries.filter(({ held }) => held).map(({ uid }) => uid)));

function undoOf({ app, history = [] }: AppRecord, undo: Undo, { undoing }: World): AppPlan["undo"] {
  const revision = undo.runs.find((run) => run.app.name === app.name)?.revision;
  if (revision === undefined) return undefined;
  const previous = beforeRun(history, revision).at(-1);
  const isLast = history.every((one) => one.number <= revision || one.undoes === revision);
  const returns = isLast && !undo.objects && previous?.outcome === "succeeded" && previous.manifests;
  const remembered = undoing?.remembered.get(app.name) ?? [];
  return { revision, returnsTo: returns ? previous.number : undefined, remembered };
}

/** A version and its original come from one manifest. */
function declaredIn(drafts: readonly Draft[]): Snapshot["resources"] {
  const inOrder = drafts
    .filter(({ skip }) => skip !== "filtered")
    .sort((left, right) => compareRefs(left.ref, right.ref));
  const manifests = new Map(inOrder.map(({ desired, declared = desired, unknown }) => [declared, unknown]));
  return [...manifests].map(([manifest, unknown]) => withoutUnknown(manifest, unknown));
}

import { DavitError, equalJson, formatRef, type Refusal, type Resource, withValue } from "@davit/core";
import { ApiError, type Cluster } from "@davit/kube";
import {
  afterHandover,
  changesContent,
  type Draft,
  type DryRun,
  FIELD_MANAGER,
  guessApplied,
  immutableFields,
  leftoversOf,
  mergeLocally,
  type Present,
  type Rehearsed,
  withLiveReplicas,
} from "@davit/plan/internal";
import { objectionToReplacement, previewReplacement } from "./replacement.ts";
import { withPrecondition, isStale, targetOf, toleratingNulls } from "./requests.ts";

interface RehearseOptions {
  /** Drafts the object again, for when it has changed since it was read. */
  readonly redraft: (live: Resource | undefined) => Draft;
  /** Whether a dry run that the user has no right to is replaced by a local merge. */
  readonly approximate?: boolean;
  readonly signal?: AbortSignal;
}

export const MOST_ATTEMPTS = 10;

/** Asks the server what a draft would do, under the very version that it was drafted from. Writes nothing. */
export async function rehearse(
  cluster: Cluster,
  first: Draft,
  { redraft, approximate, signal }: RehearseOptions,
): Promise<Rehearsed> {
  let draft = first;
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    if (!draft.needsDryRun) return { draft };
    try {
      const answer = await dryRun(cluster, draft, signal);
      return { draft, dryRun: approximate && lacksRights(answer) ? guess(draft) : answer };
    } catch (error) {
      if (!isStale(error)) throw error;
      draft = redraft(await cluster.get(targetOf(draft), { signal }));
    }
  }
  throw new DavitError({
    code: "STALE_PLAN",
    message: `${formatRef(draft.ref)} keeps changing while it is being planned.`,
    hint: "Find what writes to it with `kubectl get --show-managed-fields -o yaml`.",
    ref: draft.ref,
  });
}

/** Admission answers 403 too, and that is a verdict on the object. */
function lacksRights(answer: DryRun): boolean {
  return (
    "refusal" in answer &&
    answer.refusal.status === 403 &&
    / cannot \w+ resource/.test(answer.refusal.message)
  );
}

function guess(draft: Draft): DryRun {
  if (!draft.live) return { outcome: "accepted", preview: draft.desired, local: true };
  const { rebased, live, handover } = draft;
  return { outcome: "accepted", preview: guessApplied(rebased, live), handover, local: true };
}

async function dryRun(cluster: Cluster, draft: Draft, signal?: AbortSignal): Promise<DryRun> {
  if (!draft.live) {
    const { desired, terminating } = draft;
    const created = await answerTo(
      terminating
        ? cluster.create(targetOf(draft), desired, { fieldManager: FIELD_MANAGER, dryRun: true, signal })
        : dryRunCreate(cluster, draft, signal),
    );
    // The name is only checked once the object has been found valid.
    if (!created.refusal || created.refusal.reason === "AlreadyExists")
      return { outcome: "accepted", preview: desired };
    return { outcome: "refused", refusal: created.refusal };
  }

  if (draft.recreate === "always") return dryRunReplacement(cluster, draft, [], signal);
  const update = await dryRunUpdate(cluster, draft, signal);
  const immutable = update.outcome === "refused" ? immutableFields(draft.ref, update.refusal) : undefined;
  const isAsked =
    draft.recreate === "if-changed" &&
    update.outcome === "accepted" &&
    changesContent({ draft, dryRun: update });
  return (immutable && draft.recreate) || isAsked
    ? dryRunReplacement(cluster, draft, immutable ?? [], signal)
    : update;
}

export async function dryRunReplacement(
  cluster: Cluster,
  draft: Present,
  immutable: readonly string[],
  signal?: AbortSignal,
): Promise<DryRun> {
  const { live, rebased } = draft;
  const replacement = withLiveReplicas(rebased, live);
  const options = { target: targetOf(draft), live, signal };
  const objection = await objectionToReplacement(cluster, replacement, options);
  if (objection) return { outcome: "irreplaceable", refusal: objection };
  return {
    outcome: "replaceable",
    immutable,
    preview: await previewReplacement(cluster, replacement, options),
  };
}

async function dryRunUpdate(cluster: Cluster, draft: Present, signal?: AbortSignal): Promise<DryRun> {
  const { live, rebased } = draft;
  const target = targetOf(draft);
  const options = { fieldManager: FIELD_MANAGER, force: true, dryRun: true, signal };
  const { result: applied, refusal } = await answerTo(
    toleratingNulls(rebased, (body) => cluster.apply(target, withPrecondition(body, live.metadata), options)),
  );
  if (refusal && immutableFields(draft.ref, refusal)) return { outcome: "refused", refusal };

  const handover = refusal ? leftoversOf(draft, refusal) : draft.handover;
  if (!handover)
    return refusal ? { outcome: "refused", refusal } : { outcome: "accepted", applied, preview: applied };
  const merged = applied ? afterHandover(applied, handover) : mergeLocally(rebased, live, handover);
  if (applied && equalJson(merged, withValue(applied, ["metadata", "managedFields"], undefined))) {
    return { outcome: "accepted", applied, preview: applied, handover };
  }
  const replaced = await answerTo(cluster.replace(target, merged, options));
  if (!replaced.refusal) return { outcome: "accepted", applied, preview: replaced.result, handover };
  if (refusal)
    return { outcome: "refused", refusal: replaced.refusal.status === 422 ? replaced.refusal : refusal };
  // The apply itself is valid; only the server's defaults are missing from this preview.
  return { outcome: "accepted", applied, preview: merged, handover };
}

/** The create-only apply of a manifest, as a dry run. */
export function dryRunCreate(
  cluster: Cluster,
  object: Pick<Draft, "type" | "ref" | "desired">,
  signal?: AbortSignal,
): Promise<Resource> {
  const options = { fieldManager: FIELD_MANAGER, force: true, dryRun: true, signal };
  return toleratingNulls(object.desired, (body) =>
    cluster.apply(targetOf(object), withPrecondition(body), options),
  );
}

/** These say nothing about the object. */
const NOT_AN_ANSWER = new Set([401, 429, 502, 503, 504]);

type Answer = { result: Resource; refusal?: undefined } | { result?: undefined; refusal: Refusal };

export async function answerTo(request: Promise<Resource>): Promise<Answer> {
  try {
    return { result: await request };
  } catch (error) {
    if (!(error instanceof ApiError) || isStale(error) || NOT_AN_ANSWER.has(error.refusal.status))
      throw error;
    return { refusal: error.refusal };
  }
}

import {
  formatRef,
  gather,
  type Problem,
  type Ref,
  refKey,
  refOf,
  type Resource,
  valueAt,
  withValue,
} from "@davit/core";
import type { Undeclared } from "../guard/candidates.ts";
import type { WriteOptions } from "../model/intent.ts";
import { type Allocation, allocationsOf, withoutAllocations } from "./allocations.ts";
import type { DryRun, Tried } from "./decide.ts";
import type { Draft } from "./draft.ts";

// A Service that asks for the cluster IP or node port of another of the run's Services, as when it is renamed.

export interface Holder {
  readonly ref: Ref;
  /** What it holds, in words. */
  readonly held: string;
  /** Whether it `lets go` in a write of its own, is `replaced` on request, is only `pruned` afterwards, or `stays`. */
  readonly fate: "lets go" | "replaced" | "pruned" | "stays";
}

interface Run {
  readonly undeclared: readonly Undeclared[];
  readonly writesFor: (app: string) => WriteOptions;
  /** Asks the server about a draft again. */
  readonly dryRun: (draft: Draft) => Promise<DryRun>;
}

/** A dry run refuses a port that is taken and says no more, and passes an address. So all but those is validated. */
export async function withHolders(tried: readonly Tried[], run: Run): Promise<readonly Tried[]> {
  const isAsking = ({ draft }: Tried) =>
    !draft.skip && !(draft.live && draft.asApplied) && askedBy(draft).length > 0;
  if (!tried.some(isAsking)) return tried;
  const wantedBy = byAllocation(tried.map(({ draft }) => draft));
  const unwantedBy = byAllocation(run.undeclared);

  function holderOf(draft: Draft, { name }: Allocation): Holder | undefined {
    const wanted = wantedBy.get(name);
    if (wanted) return { ref: wanted.ref, held: name, fate: letsGo(wanted, name) ? "lets go" : "stays" };
    const unwanted = unwantedBy.get(name);
    const writes = run.writesFor(draft.app.name);
    const update = draft.treatment.update ?? writes.update;
    const mayReplace = draft.restore !== undefined || writes.recreate || update?.startsWith("recreate");
    const fate = unwanted?.retained ? "stays" : mayReplace ? "replaced" : "pruned";
    return unwanted && { ref: refOf(unwanted.live), held: name, fate };
  }
  /** A port that the manifest merely drops stays allocated. */
  function letsGo({ live, desired, skip }: Draft, name: string): boolean {
    const paths = allocationsOf(live ?? desired).flatMap((one) => (one.name === name ? [one.path] : []));
    const isChanged = paths.some((path) => valueAt(desired, path) ?? !valueAt(desired, path.slice(0, -1)));
    const keepsNoPorts =
      name.startsWith("node") && (valueAt(desired, ["spec", "type"]) ?? "ClusterIP") === "ClusterIP";
    const isAsked = allocationsOf(desired).some((one) => one.name === name);
    return !skip && !isAsked && (isChanged || keepsNoPorts);
  }

  return gather(
    tried.map(async (item) => {
      const { draft } = item;
      const taken = (isAsking(item) ? askedBy(draft) : []).filter((allocation) =>
        holderOf(draft, allocation),
      );
      if (taken.length === 0) return item;
      const holders = taken.flatMap((allocation) => holderOf(draft, allocation) ?? []);
      const free = (service: Resource) => withoutAllocations(service, taken);
      const probe = {
        ...draft,
        desired: free(draft.desired),
        ...(draft.live && { rebased: free(draft.rebased) }),
      };
      const dryRun = item.dryRun && withAllocations(await run.dryRun(probe as Draft), draft.desired, taken);
      return { draft, dryRun, holders: [...new Map(holders.map((one) => [refKey(one.ref), one])).values()] };
    }),
  );
}

function byAllocation<T extends { readonly live?: Resource }>(objects: readonly T[]): Map<string, T> {
  return new Map(
    objects.flatMap((one) =>
      (one.live ? allocationsOf(one.live) : []).map(({ name }) => [name, one] as const),
    ),
  );
}

function askedBy({ desired, live }: Draft): Allocation[] {
  const asked = allocationsOf(desired);
  const own = new Set(asked.length > 0 && live ? allocationsOf(live).map(({ name }) => name) : []);
  return asked.filter(({ name }) => !own.has(name));
}

function withAllocations(dryRun: DryRun, desired: Resource, taken: readonly Allocation[]): DryRun {
  if (dryRun.outcome !== "accepted") return dryRun;
  const preview = taken.reduce(
    (result, { path }) => withValue(result, path, valueAt(desired, path)),
    dryRun.preview,
  );
  return { ...dryRun, preview };
}

/** Why a Service cannot be written while these hold what it asks for. */
export function problemsWith(holders: readonly Holder[], { ref, source }: Draft): Problem[] {
  return holders
    .filter(({ fate }) => fate === "pruned" || fate === "stays")
    .map(({ ref: holder, held, fate }) => ({
      code: "REJECTED",
      message: `${formatRef(ref)} asks for ${held}, which ${formatRef(holder)} holds.`,
      hint:
        fate === "pruned"
          ? `Pass --recreate to delete ${holder.kind}/${holder.name} first. Its traffic stops until the new one is there.`
          : "Give one of them another.",
      source,
      ref,
    }));
}

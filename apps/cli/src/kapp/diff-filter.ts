import { refKey, refOf, throwIfAny } from "@davit/core";
import { type Change, formatRef, type Plan, type Resource } from "@davit/sdk";
import { JsonFilter, type Test } from "./filters.ts";
import { badOption } from "../output/problems.ts";

export interface Candidate {
  readonly op: string;
  readonly desired?: Resource;
  readonly live?: Resource;
}

const OPS = ["add", "update", "delete", "keep", "noop", "exists"];

export function diffFilter(text: string): Test<Candidate> {
  const json = new JsonFilter("--diff-filter");
  return json.tree(json.parse(text), ["ops", "newResource", "existingResource"], (node): Test<Candidate> => {
    const ops = json.texts(node, "ops");
    const unknown = ops.find((op) => !OPS.includes(op));
    if (unknown !== undefined)
      throw badOption(
        `--diff-filter has the unknown op ${JSON.stringify(unknown)}.`,
        `Choose from: ${OPS.join(", ")}.`,
      );
    const [ofNew, ofExisting] = [node.newResource, node.existingResource].map((side) =>
      side === undefined ? undefined : json.resource(side),
    );
    return ({ op, desired, live }) => {
      if (ofNew && desired) return ofNew(desired);
      if (ofExisting && live) return ofExisting(live);
      return !ofNew && !ofExisting && (ops.length === 0 || ops.includes(op));
    };
  });
}

/** kapp's op for each of davit's. */
const KAPP_OPS: Readonly<Partial<Record<Change["op"], string>>> = {
  create: "add",
  update: "update",
  adopt: "update",
  recreate: "update",
  delete: "delete",
  hold: "delete",
  release: "delete",
};

function opOf(change: Change): string {
  if (change.op === "skip") return change.reason === "external" ? "exists" : "noop";
  return KAPP_OPS[change.op] ?? "keep";
}

/** The live object of an update, rebuilt from its diff with the fields that a filter reads. */
function liveOf(change: Change): Resource | undefined {
  if (!("diff" in change && "seen" in change && change.diff.before)) return undefined;
  const before = change.diff.before as Resource;
  return { ...before, metadata: { ...before.metadata, creationTimestamp: change.seen.createdAt } };
}

/** An `import` is not among them: it changes no content, so a filter never leaves it out. */
const WRITES = new Set<Change["op"]>(["create", "update", "adopt", "recreate", "delete", "release"]);

/** Plans once without `--diff-filter`, and turns the changes that it selects into a filter for the run. */
export async function selectChanges(
  text: string,
  plan: (filter: Test<Resource>) => Promise<Plan>,
  outer: Test<Resource> = () => true,
) {
  const test = diffFilter(text);
  // A plan does not hold the live objects that it prunes, but its filter is called with them.
  const live = new Map<string, Resource>();
  const whole = await plan((resource) => {
    if (resource.metadata.uid) live.set(refKey(refOf(resource)), resource);
    return outer(resource);
  });
  const selects = (change: Change) =>
    test({
      op: opOf(change),
      desired: "desired" in change ? change.desired : undefined,
      live: live.get(refKey(change.ref)) ?? liveOf(change),
    });
  // What stays as it is passes too: references to a versioned object follow it only while it is in the plan.
  const passing = whole.changes.filter(
    (change) => change.op === "unchanged" || change.op === "retain" || selects(change),
  );
  const keys = new Set(
    passing.flatMap((change) =>
      [change.ref, ("basedOn" in change && change.basedOn) || change.ref].map(refKey),
    ),
  );
  return {
    filter: (resource: Resource) => outer(resource) && keys.has(refKey(refOf(resource))),
    selectsDelete: (object: Resource) => test({ op: "delete", live: object }),
    /** Refuses a plan that would make a change which was not selected. */
    check({ changes }: Plan) {
      const unselected = changes.filter((change) => WRITES.has(change.op) && !selects(change));
      throwIfAny(
        unselected.map(({ op, ref }) => ({
          code: "INVALID_OPTION",
          message: `The plan would ${op} ${formatRef(ref)}, which --diff-filter does not select.`,
          hint: "Select a versioned object together with its other versions and what refers to it.",
          ref,
        })),
      );
    },
  };
}

import { refKey, refOf } from "@davit/core";
import { type Change, DavitError, formatRef, type Plan, type Resource } from "@davit/sdk";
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

function opOf(change: Change): string {
  switch (change.op) {
    case "create":
      return "add";
    case "update":
    case "adopt":
    case "recreate":
      return "update";
    case "delete":
    case "hold":
    case "release":
      return "delete";
    case "skip":
      return change.reason === "external" ? "exists" : "noop";
    default:
      return "keep";
  }
}

/** As much of an updated object as a filter can ask about. */
function liveOf(change: Change): Resource | undefined {
  if (!("diff" in change && "seen" in change && change.diff.before)) return undefined;
  const before = change.diff.before as Resource;
  return { ...before, metadata: { ...before.metadata, creationTimestamp: change.seen.createdAt } };
}

/** A takeover is no change to an object's content, so no filter leaves it out. */
const WRITES = new Set<Change["op"]>(["create", "update", "adopt", "recreate", "delete", "release"]);

export interface Selection {
  readonly filter: Test<Resource>;
  /** Refuses a plan that would make a change which was not selected. */
  readonly check: (plan: Plan) => void;
}

/** Turns the changes that a test selects from a whole plan into a filter for the run. */
export function select(whole: Plan, test: Test<Candidate>, pruned: ReadonlyMap<string, Resource>): Selection {
  const selects = (change: Change) =>
    test({
      op: opOf(change),
      desired: "desired" in change ? change.desired : undefined,
      live: pruned.get(refKey(change.ref)) ?? liveOf(change),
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
    filter: (resource) => keys.has(refKey(refOf(resource))),
    check({ changes }) {
      const strays = changes.filter((change) => WRITES.has(change.op) && !selects(change));
      if (strays.length === 0) return;
      throw new DavitError(
        strays.map(({ op, ref }) => ({
          code: "INVALID_OPTION",
          message: `The plan would ${op} ${formatRef(ref)}, which --diff-filter does not select.`,
          hint: "Select a versioned object together with its other versions and what refers to it.",
          ref,
        })),
      );
    },
  };
}

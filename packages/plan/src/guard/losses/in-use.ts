import { refKey } from "@davit/core";
import { type DeleteCheck, holdFor, isTerminating } from "../hold.ts";
import { isFurniture } from "../routine.ts";

/** An object that is recreated is back at once, and Kubernetes makes a Namespace's default objects again. */
export const inUse: DeleteCheck = ({ entry: { ref }, live, next }, { users }) =>
  next || isFurniture(ref) || isTerminating(live)
    ? undefined
    : holdFor("in-use", () => "it is still used by", users().get(refKey(ref)) ?? []);

import { formatRef, refOf, uidOf } from "@davit/core";
import { type DeleteCheck, isTerminating } from "../hold.ts";
import { ancestorsOf } from "../owners.ts";
import { inUse } from "./in-use.ts";
import { releasedAddress } from "./load-balancers.ts";
import { precious } from "./stored-data.ts";

/** What an operator made for a custom resource goes with it, which is only a loss for one of these reasons. */
export const owned = [precious, inUse, releasedAddress].map(
  (check): DeleteCheck =>
    ({ app, live: owner }, view) =>
      (view.surroundings.owned ?? [])
        .filter((live) => !isTerminating(live) && !view.isGoing(live) && !view.spared.has(uidOf(live)))
        .filter((live) => ancestorsOf(live, view.known).has(uidOf(owner)))
        .flatMap((live) => {
          const ref = refOf(live);
          const loss = check({ app, entry: { ref, plural: "" }, live }, view);
          return loss ? { ...loss, message: `it owns ${formatRef(ref)}: ${loss.message}` } : [];
        })[0],
);

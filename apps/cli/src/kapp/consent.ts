import { stringifyJson } from "@davit/core";
import { type Change, DavitError, isAction, type Plan, type RunOptions } from "@davit/sdk";
import { confirmingMassDelete, isYes } from "../prompt.ts";
import type { Context } from "./context.ts";

/** Rejects unless the user agrees. */
export async function consent({ flags, ask }: Context): Promise<true> {
  if (flags.yes || isYes(await ask("Continue? [yN]: "))) return true;
  throw new DavitError({
    code: "NOT_CONFIRMED",
    message: "It was not confirmed, and nothing was changed.",
    hint: "Answer y, or pass --yes.",
  });
}

/**
 * Asks about the plan that `current` gives. If another run gets in before the answer, davit plans again. The answer
 * still counts for the same changes. For others a person is asked again, but a script has only one answer to give.
 */
export function questionsOf(
  context: Context,
  current: () => Plan | undefined,
): Pick<RunOptions, "confirm" | "confirmMassDelete"> {
  let agreed: string | undefined;
  function isAgreed(): boolean {
    if (agreed === undefined) return false;
    if (agreed === gistOf(current())) return true;
    if (context.io.stdin.isTTY) return false;
    throw new DavitError({
      code: "STALE_PLAN",
      message:
        "Another run changed the app, so the plan that was confirmed no longer holds. Nothing was changed.",
      hint: "Run the command again, and review its plan.",
    });
  }
  const askCount = confirmingMassDelete(context.ask);
  return {
    confirmMassDelete: async (massDelete) => isAgreed() || (await askCount?.(massDelete)) === true,
    async confirm(plan) {
      if (!isAgreed()) await consent(context);
      agreed = gistOf(plan);
      return true;
    },
  };
}

/** All that an answer agrees to, as text. */
function gistOf(plan: Plan | undefined): string {
  const changes = plan?.changes.filter(
    (change) => isAction(change) || ("stuckPods" in change && change.stuckPods),
  );
  return stringifyJson([plan?.undoable, plan?.massDelete, changes?.map(essenceOf)]);
}

function essenceOf(change: Change): unknown {
  const { app, op, ref } = change;
  const seen = "seen" in change ? change.seen : undefined;
  // An update's diff shows all that it does, unless that is masked. Anything else is about the whole object.
  const isShown = op === "update" && ref.kind !== "Secret";
  return [
    { app, op, ref, uid: seen?.uid, content: isShown ? undefined : seen?.content },
    "diff" in change && change.diff.fields,
    "despite" in change && change.despite,
    "stuckPods" in change && change.stuckPods,
  ];
}

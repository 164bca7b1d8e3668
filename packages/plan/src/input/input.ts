import { type Policy, readPolicy } from "@davit/config";
import { formatRef, type Problem, refOf, throwIfAny } from "@davit/core";
import { emptyInputProblems } from "../guard/consent.ts";
import type { Consent } from "../model/intent.ts";
import type { AppId } from "../model/record.ts";
import type { AppInput, Placement } from "./wanted.ts";

/** What has been read for one app, as `@davit/parse` gives it. */
interface Parsed
  extends Pick<AppInput, "manifests" | "blank" | "skipped" | "warnings" | "chart" | "fromHelm"> {
  readonly problems?: readonly Problem[];
}

/** An app's input, with its Config documents read. All of it or none: this throws with every problem. */
export function inputOf(
  app: AppId,
  parsed: Parsed,
  options: { readonly placement?: Placement; readonly policy?: Partial<Policy> } & Pick<
    Consent,
    "allowEmpty"
  > = {},
): AppInput {
  const { placement, policy: more, allowEmpty } = options;
  const { manifests, policy, leftOut, warnings, problems, withoutScripts } = readPolicy(
    parsed.manifests,
    more,
  );
  throwIfAny([...(parsed.problems ?? []), ...problems]);
  if (!allowEmpty) throwIfAny(emptyInputProblems([{ app, manifests, policy, blank: parsed.blank }]));
  return {
    app,
    manifests,
    policy,
    placement,
    blank: parsed.blank,
    chart: parsed.chart,
    fromHelm: parsed.fromHelm,
    leftOut,
    skipped: [...(parsed.skipped ?? []), ...leftOut.map(({ resource }) => formatRef(refOf(resource)))],
    warnings: [...(parsed.warnings ?? []), ...warnings],
    withoutScripts: withoutScripts[0],
  };
}

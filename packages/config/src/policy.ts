import type { Matcher } from "@davit/core";
import type { MaskRule } from "@davit/diff";
import type { OrderRule } from "@davit/order";
import type { RebaseRule } from "@davit/rebase";
import type { WaitRule } from "@davit/status";

/** Puts the objects that it matches in a group. The name may hold placeholders such as `{name}`. */
export interface GroupBinding {
  readonly match: Matcher;
  readonly group: string;
}

/** Gives ordering rules to the objects that it matches. Their groups may hold placeholders. */
export interface RuleBinding {
  readonly match: Matcher;
  readonly rules: readonly OrderRule[];
}

/** All that an app's Config documents say, as plain JSON. */
export interface Policy {
  readonly rebaseRules: readonly RebaseRule[];
  readonly waitRules: readonly WaitRule[];
  readonly maskRules: readonly MaskRule[];
  readonly groupBindings: readonly GroupBinding[];
  readonly ruleBindings: readonly RuleBinding[];
}

/** secretgen-controller fills these in, over the placeholder that the manifest must declare. */
const PLACEHOLDER_SECRET: Matcher = {
  type: "all",
  of: [
    { type: "annotated", keys: ["secretgen.carvel.dev/image-pull-secret"] },
    { type: "is", apiVersion: "v1", kind: "Secret" },
    { type: "not", of: { type: "annotated", keys: ["kapp.k14s.io/disable-default-secretgen-rebase-rules"] } },
  ],
};

/** The policy of an app with no Config. It is short: server-side apply already leaves others' fields alone. */
export const defaultPolicy: Policy = {
  rebaseRules: [
    {
      match: PLACEHOLDER_SECRET,
      path: ["data", ".dockerconfigjson"],
      type: "copy",
      sources: ["live", "desired"],
    },
  ],
  waitRules: [],
  maskRules: [],
  groupBindings: [],
  ruleBindings: [],
};

/** Later rules come after earlier ones. */
export function joinPolicies(parts: readonly Partial<Policy>[]): Policy {
  const ruleBindings = parts.flatMap((part) => part.ruleBindings ?? []);
  return {
    rebaseRules: parts.flatMap((part) => part.rebaseRules ?? []),
    waitRules: parts.flatMap((part) => part.waitRules ?? []),
    maskRules: parts.flatMap((part) => part.maskRules ?? []),
    groupBindings: parts.flatMap((part) => part.groupBindings ?? []),
    // Where two rules that may give way contradict each other, the later binding wins.
    ruleBindings: ruleBindings.map(({ match, rules }, priority) => ({
      match,
      rules: rules.map((rule) => (rule.priority === undefined ? rule : { ...rule, priority })),
    })),
  };
}

import type { Resource } from "@davit/core";
import { itemsOf } from "./keys.ts";
import { cannotBe, type AnnotationParser } from "./parsers.ts";
import type { HookEvent, Phase, Treatment } from "./settings.ts";

/** When a hook of this name runs. */
type Timing = readonly [Phase, ...HookEvent[]] | "never" | "ignored" | "ordinary";

const ALWAYS = ["install", "upgrade", "rollback"] as const;

export const HELM_HOOKS: Readonly<Record<string, Timing>> = {
  "pre-install": ["pre", "install"],
  "post-install": ["post", "install"],
  "pre-upgrade": ["pre", "upgrade"],
  "post-upgrade": ["post", "upgrade"],
  "pre-rollback": ["pre", "rollback"],
  "post-rollback": ["post", "rollback"],
  "pre-delete": ["pre", "delete"],
  "post-delete": ["post", "delete"],
  test: ["pre", "test"],
  "test-success": ["pre", "test"],
  "test-failure": "never",
  "crd-install": "ordinary",
};

export const ARGO_HOOKS: Readonly<Record<string, Timing>> = {
  PreSync: ["pre", ...ALWAYS],
  Sync: ["with", ...ALWAYS],
  PostSync: ["post", ...ALWAYS],
  SyncFail: ["pre", "failure"],
  PreDelete: ["pre", "delete"],
  PostDelete: ["post", "delete"],
  Skip: "ignored",
};

export function hookParser(names: Readonly<Record<string, Timing>>): AnnotationParser {
  const timings = new Map(Object.entries(names).map(([name, timing]) => [name.toLowerCase(), timing]));
  const read = (value: string) =>
    itemsOf(value).map((name) => ({ name, timing: timings.get(name.toLowerCase()) }));
  return {
    needsHooks: true,
    means: (value) => meaningOf(read(value).flatMap(({ timing }) => (timing ? [timing] : []))),
    check(value, key) {
      const unknown = read(value).find(({ timing }) => !timing);
      return unknown && cannotBe(key, unknown.name, `Use one of: ${Object.keys(names).join(", ")}.`);
    },
  };
}

function meaningOf(timings: readonly Timing[]): Treatment | undefined {
  if (timings.includes("ignored")) return { untouched: "ignored" };
  const runs = timings.filter((timing) => typeof timing !== "string");
  if (runs.length === 0)
    return timings.every((timing) => timing === "ordinary") ? undefined : { leftOut: true };
  const isDeployed = runs.some((run) => ALWAYS.some((event) => run.includes(event)));
  // A hook for two phases of one deploy is written once, in the earlier.
  const latestFirst = (["post", "with", "pre"] as const).flatMap((phase) =>
    runs.filter(([own]) => own === phase),
  );
  return {
    ...(!isDeployed && { leftOut: true }),
    hook: Object.fromEntries(
      latestFirst.flatMap(([phase, ...events]) => events.map((event) => [event, phase])),
    ),
  };
}

export function deletePolicyParser(names: {
  before: string;
  succeeded: string;
  failed: string;
}): AnnotationParser {
  const known = Object.values(names);
  return {
    means: (value) => ({
      ...(itemsOf(value).includes(names.before) && { deleteBefore: true }),
      deleteAfter: (["succeeded", "failed"] as const).filter((outcome) =>
        itemsOf(value).includes(names[outcome]),
      ),
    }),
    check(value, key) {
      const unknown = itemsOf(value).find((name) => !known.includes(name));
      return unknown === undefined
        ? undefined
        : { ...cannotBe(key, unknown, `It is ignored. Use ${known.join(", ")}.`), warning: true };
    },
  };
}

/** Plain Helm does not wait before its post hooks, so a chart's pods may need them. */
export function isHelmHook({ metadata }: Resource): boolean {
  return metadata.annotations?.["helm.sh/hook"] !== undefined;
}

/** Helm takes what is no number for 0. */
export const HELM_WEIGHT: AnnotationParser = {
  means: (value) => ({ weight: /^[+-]?\d{1,15}$/.test(value.trim()) ? Number(value) : 0 }),
};

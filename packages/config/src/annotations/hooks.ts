import type { Resource } from "@davit/core";
import { itemsOf } from "./keys.ts";
import { cannotBe, type AnnotationParser } from "./parsers.ts";
import type { HookEvent, Phase, Treatment } from "./settings.ts";

/** When a hook of this name runs. A `test` hook is skipped silently, and an `unsupported` one with a warning. */
type Timing = readonly [Phase, ...HookEvent[]] | "test" | "unsupported" | "ignored" | "ordinary";

const ALWAYS = ["install", "upgrade", "rollback"] as const;

export const HELM_HOOKS: Readonly<Record<string, Timing>> = {
  "pre-install": ["pre", "install"],
  "post-install": ["post", "install"],
  "pre-upgrade": ["pre", "upgrade"],
  "post-upgrade": ["post", "upgrade"],
  "pre-rollback": ["pre", "rollback"],
  "post-rollback": ["post", "rollback"],
  "pre-delete": "unsupported",
  "post-delete": "unsupported",
  test: "test",
  "test-success": "test",
  "test-failure": "test",
  "crd-install": "ordinary",
};

export const ARGO_HOOKS: Readonly<Record<string, Timing>> = {
  PreSync: ["pre", ...ALWAYS],
  Sync: ["with", ...ALWAYS],
  PostSync: ["post", ...ALWAYS],
  SyncFail: "unsupported",
  PreDelete: "unsupported",
  PostDelete: "unsupported",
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
      const items = read(value);
      const unknown = items.find(({ timing }) => !timing);
      if (unknown) return cannotBe(key, unknown.name, `Use one of: ${Object.keys(names).join(", ")}.`);
      const unsupported = items.find(({ timing }) => timing === "unsupported");
      if (!unsupported) return undefined;
      const message = `davit does not run ${unsupported.name} hooks.`;
      return { message, hint: "If that work is needed, run it as an app of its own.", warning: true };
    },
  };
}

function meaningOf(timings: readonly Timing[]): Treatment | undefined {
  if (timings.includes("ignored")) return { untouched: "ignored" };
  const runs = timings.filter((timing) => typeof timing !== "string");
  if (runs.length === 0)
    return timings.every((timing) => timing === "ordinary") ? undefined : { leftOut: true };
  // A hook for two phases of one deploy is written once, in the earlier.
  const latestFirst = (["post", "with", "pre"] as const).flatMap((phase) =>
    runs.filter(([own]) => own === phase),
  );
  return {
    hook: Object.fromEntries(
      latestFirst.flatMap(([phase, ...events]) => events.map((event) => [event, phase])),
    ),
  };
}

/** davit always deletes a hook's last object before it runs again, so the `before` policy changes nothing. */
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

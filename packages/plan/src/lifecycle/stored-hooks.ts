import { defaultPolicy, type Policy, treatmentOf } from "@davit/config";
import { DavitError, hasCode, type Resource, withValue } from "@davit/core";
import { runsOnce } from "@davit/status";
import { normalize } from "../input/normalize.ts";
import { type AppInput, namespaceFor } from "../input/wanted.ts";
import type { HookEvent } from "../model/change.ts";
import type { HooksIntent } from "../model/intent.ts";
import { markOf, withMark } from "../model/mark.ts";
import type { Port, Store } from "../model/port.ts";
import { type AppId, type AppRecord, existing, type Snapshot } from "../model/record.ts";
import type { Command } from "../model/request.ts";
import { lastGood } from "../records/history.ts";

// Hooks for a delete, a test or a failure run when there is no input, so they are stored with the revision.

/** Those that no deploy runs. The others are among the snapshot's resources. */
export function storedHooksOf(input: AppInput): Resource[] | undefined {
  const hooks = (input.leftOut ?? [])
    .map(({ resource }) => resource)
    .filter((resource) => treatmentOf(resource).hook)
    .map((resource) =>
      withValue(
        withMark(normalize(resource), markOf(input.app)),
        ["metadata", "namespace"],
        namespaceFor(resource, input),
      ),
    );
  return hooks.length > 0 ? hooks : undefined;
}

export function hooksFor({ resources, hooks = [], policy }: Snapshot, event: HookEvent): Resource[] {
  return [...resources, ...hooks].filter((resource) => treatmentOf(resource, policy).hook?.[event]);
}

function inputFor(
  app: AppId,
  hooks: readonly Resource[],
  { file, policy }: { file: string; policy: Policy },
): AppInput {
  return { app, policy, manifests: hooks.map((resource) => ({ resource, source: { file } })) };
}

/** The delete hooks of an app that is going. */
export async function deleteHooksOf(
  { app, history = [] }: AppRecord,
  deletionRules: Policy["deletionRules"] = [],
  store: Store,
): Promise<AppInput[]> {
  const good = lastGood(history);
  if (!good?.manifests || !good.deleteHooks) return [];
  const snapshot = await store.manifests(app, good).catch((error: unknown) => {
    if (!hasCode(error, "NO_REVISION", "FORBIDDEN")) throw error;
    const message = `The delete hooks of app ${app.name} cannot be read: ${(error as Error).message}`;
    throw new DavitError({
      code: "NO_REVISION",
      message,
      hint: "To delete it without them, pass --no-hooks.",
    });
  });
  // Once objects are gone, the hooks that came before that have run, and may no longer be able to.
  const hasBegun = history.some(
    ({ number, action, counts }) => number > good.number && action === "delete" && counts.delete,
  );
  const hooks = hooksFor(snapshot, "delete").filter(
    (hook) => !hasBegun || treatmentOf(hook).hook?.delete === "post" || !runsOnce(hook),
  );
  const policy = {
    ...defaultPolicy,
    deletionRules,
    waitRules: snapshot.policy.waitRules,
    maskRules: snapshot.policy.maskRules,
  };
  return hooks.length > 0
    ? [{ ...inputFor(app, hooks, { file: `revision ${good.number}`, policy }), isEnding: true }]
    : [];
}

/** Runs the hooks of one event as a part of the app, and changes nothing else. */
export async function hooksCommand(intent: HooksIntent, port: Port): Promise<Command> {
  const { app, event } = intent;
  const [served, record] = await Promise.all([port.discover(), port.store.record(app).then(existing)]);
  const good = lastGood(record.history);
  const snapshot = intent.snapshot ?? (good?.manifests && (await port.store.manifests(app, good)));
  if (!snapshot) {
    const hint = "Deploy it, with the rights to Secrets and a history limit above 0.";
    throw new DavitError({
      code: "NO_REVISION",
      message: `App ${app.name} has no stored revision, and so no hooks.`,
      hint,
    });
  }
  const file = intent.snapshot ? "the input" : `revision ${good?.number}`;
  const inputs = [inputFor(app, hooksFor(snapshot, event), { file, policy: snapshot.policy })];
  const settings = { selection: { prune: false }, consent: { allowEmpty: true } };
  return { request: () => ({ action: "hooks", event, records: [record], inputs, served, ...settings }) };
}

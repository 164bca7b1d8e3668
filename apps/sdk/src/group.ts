import { compareText, DavitError, throwIfAny } from "@davit/core";
import { checkName, listRecords, readRecord } from "@davit/inventory";
import type { Cluster } from "@davit/kube";
import type { AppId, AppInput, AppRecord, Plan } from "@davit/plan";
import { readInput } from "./input.ts";
import { findMembers } from "./members.ts";
import type { GroupOptions, PlanningOptions, RemovalOptions, RunOptions } from "./options.ts";
import { planScope } from "./planner.ts";
import { failIfHeld, located, planAndApply, type RunResult } from "./run.ts";

export type PlanGroupOptions = GroupOptions & PlanningOptions & { readonly directory: string };
export type DeployGroupOptions = PlanGroupOptions & RunOptions;
export type DeleteGroupOptions = GroupOptions & RemovalOptions & RunOptions;

/** What `deployGroup` would do, as one plan. It writes nothing. */
export async function planGroup(cluster: Cluster, options: PlanGroupOptions): Promise<Plan> {
  const inputs = await readMembers(cluster, options);
  return located(inputs, planMembers(cluster, inputs, options));
}

/** Deploys an app for each subfolder, in order. Then it prunes, which includes the members whose folder is gone. */
export async function deployGroup(cluster: Cluster, options: DeployGroupOptions): Promise<RunResult> {
  const inputs = await readMembers(cluster, options);
  return located(
    inputs,
    planAndApply(cluster, (signal) => planMembers(cluster, inputs, { ...options, signal }), options),
  );
}

/** Deletes the members in reverse order. Rejects if any object is held. */
export async function deleteGroup(cluster: Cluster, options: DeleteGroupOptions): Promise<RunResult> {
  const planner = (signal?: AbortSignal) => planMembers(cluster, [], { ...options, signal });
  return failIfHeld(await planAndApply(cluster, planner, options));
}

function groupIdOf(cluster: Cluster, { group, namespace }: GroupOptions): AppId {
  return checkName({ name: group, namespace: namespace ?? cluster.namespace }, "group");
}

async function readMembers(cluster: Cluster, options: PlanGroupOptions): Promise<AppInput[]> {
  const { directory, allowEmpty } = options;
  const members = await findMembers(groupIdOf(cluster, options), directory);
  if (members.length === 0 && !allowEmpty) {
    const hint = "To really delete every member, pass --allow-empty.";
    throw new DavitError({
      code: "EMPTY_INPUT",
      message: "It has no subfolder.",
      hint,
      source: { file: directory },
    });
  }
  return readInput(members, options);
}

async function planMembers(
  cluster: Cluster,
  inputs: readonly AppInput[],
  options: GroupOptions & PlanningOptions,
): Promise<Plan> {
  const { signal, takeOwnership } = options;
  const group = groupIdOf(cluster, options);
  const [served, listed] = await Promise.all([
    cluster.discover({ refresh: true, signal }),
    listRecords(cluster, { namespace: group.namespace, group, signal }),
  ]);
  throwIfAny(listed.flatMap(({ problem }) => problem ?? []));
  const records = new Map<string, AppRecord>();
  // The label only finds a record. What makes it a member is what it says itself.
  for (const { record } of listed) if (record?.group === group.name) records.set(record.app.name, record);

  const joining = await Promise.all(
    inputs.filter(({ app }) => !records.has(app.name)).map(({ app }) => readRecord(cluster, app, { signal })),
  );
  const strangers = joining.filter((record) => record.entries.length > 0 && record.group !== group.name);
  throwIfAny(
    (takeOwnership ? [] : strangers).map(({ app, group: other }) => ({
      code: "OWNED_ELSEWHERE",
      message: `App ${app.name} exists, ${other === undefined ? "outside any group" : `in group ${other}`}.`,
      hint: "Pass --take-ownership to make it a member, or rename its folder.",
    })),
  );
  for (const record of joining) records.set(record.app.name, record);
  const ordered = [...records.values()].sort((left, right) => compareText(left.app.name, right.app.name));
  return planScope(cluster, { group, records: ordered, inputs, served }, options);
}

import { compareText, DavitError, throwIfAny } from "@davit/core";
import { checkName, formerMembers, listRecords, readRecord } from "@davit/inventory/internal";
import type { Cluster } from "@davit/kube";
import { type AppInput, type AppRecord, exists, type Plan } from "@davit/plan/internal";
import { groupIdOf } from "./app-id.ts";
import { readInput } from "./input.ts";
import { located } from "./located.ts";
import { findMembers } from "./members.ts";
import type {
  GroupOptions,
  InputOptions,
  PlanningOptions,
  PurgeOptions,
  RemovalOptions,
  RunOptions,
} from "./options.ts";
import { planScope } from "./planner.ts";
import { failIfHeld, planAndApply, type RunResult } from "./run.ts";

/** Each subfolder `NAME` of the directory, or each of the members in their order of names, is the app `GROUP-NAME`. */
type Members =
  | { readonly directory: string; readonly members?: undefined }
  | {
      readonly directory?: undefined;
      readonly members: readonly (InputOptions & { readonly name: string })[];
    };

export type PlanGroupOptions = GroupOptions & PlanningOptions & Members;
export type DeployGroupOptions = PlanGroupOptions & RunOptions;
export type DeleteGroupOptions = GroupOptions & RemovalOptions & PurgeOptions & Omit<RunOptions, "atomic">;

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
    planAndApply(cluster, (context) => planMembers(cluster, inputs, { ...options, ...context }), options),
  );
}

/** What `deleteGroup` would do. It writes nothing. */
export function planDeleteGroup(
  cluster: Cluster,
  options: GroupOptions & RemovalOptions & PurgeOptions,
): Promise<Plan> {
  return planMembers(cluster, [], options);
}

/** Deletes the members in reverse order. Rejects if any object is held. */
export async function deleteGroup(cluster: Cluster, options: DeleteGroupOptions): Promise<RunResult> {
  return failIfHeld(
    await planAndApply(cluster, (context) => planDeleteGroup(cluster, { ...options, ...context }), options),
  );
}

async function readMembers(cluster: Cluster, options: PlanGroupOptions): Promise<AppInput[]> {
  const { directory, allowEmpty, allowMassDelete } = options;
  const group = groupIdOf(cluster, options);
  const members = options.members
    ? options.members.map((member) => ({
        ...member,
        app: checkName({ ...group, name: `${group.name}-${member.name}` }),
      }))
    : await findMembers(group, options.directory);
  if (members.length === 0 && allowEmpty !== true && !(allowEmpty && allowMassDelete)) {
    const hint = "To really delete every member, pass --allow-empty.";
    throw new DavitError({
      code: "EMPTY_INPUT",
      message: directory === undefined ? "The group has no members." : "It has no subfolder.",
      hint,
      source: directory === undefined ? undefined : { file: directory },
    });
  }
  return readInput(members, options);
}

async function planMembers(
  cluster: Cluster,
  inputs: readonly AppInput[],
  options: GroupOptions & PlanningOptions,
): Promise<Plan> {
  const { signal, takeOwnership, takeOver = [] } = options;
  const group = groupIdOf(cluster, options);
  const [served, listed] = await Promise.all([
    cluster.discover({ refresh: true, signal }),
    listRecords(cluster, { namespace: group.namespace, group, deleted: inputs.length === 0, signal }),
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
  // Another tool's member whose folder is gone is taken over too, and so pruned through the gate.
  for (const app of await formerMembers(cluster, group, { sources: takeOver, signal })) {
    const record = records.has(app.name) ? undefined : await readRecord(cluster, checkName(app), { signal });
    if (record && !exists(record)) records.set(app.name, record);
  }

  const ordered = [...records.values()].sort((left, right) => compareText(left.app.name, right.app.name));
  return planScope(cluster, { group, records: ordered, inputs, served }, options);
}

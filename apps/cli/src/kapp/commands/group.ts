import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { compareText, type ProblemCode, throwIfAny } from "@davit/core";
import { DavitError, deleteGroup, deployGroup, type Plan, planDeleteGroup, planGroup } from "@davit/sdk";
import { appNamespaceOf, appsIn, searchOf } from "../apps.ts";
import { planAndApply } from "../apply.ts";
import type { Action, Context } from "../context.ts";
import { inheritedBy } from "../dependents.ts";
import { checkPlan, deployOptionsOf, targetNamespaces } from "../deploy-options.ts";
import type { GROUP_DELETE, GROUP_DEPLOY } from "../flags/write.ts";
import { FOLDERS } from "../input.ts";
import { writeMetadata } from "../output/metadata.ts";

export const groupDeploy: Action<typeof GROUP_DEPLOY> = async (context) => {
  const { flags } = context;
  const { members, links } = await readFolder(context);
  const shared = await deployOptionsOf(context);
  const cluster = await context.connect();
  return planAndApply(context, {
    options: {
      ...shared,
      group: flags.group,
      members,
      allowEmpty: members.length === 0 || shared.allowEmpty,
      takeOver: [{ tool: "kapp" as const, ...searchOf(cluster, {}, targetNamespaces(flags)) }],
    },
    plan: planGroup,
    run: deployGroup,
    check(planned) {
      checkPlan(cluster, flags, planned);
      refuseLinkedMembers(planned, links, flags);
    },
    after: (ending) => writeMetadata(context, ending),
  });
};

export const groupDelete: Action<typeof GROUP_DELETE> = async (context) => {
  const { flags } = context;
  const cluster = await context.connect();
  const namespace = appNamespaceOf(cluster, flags);
  return planAndApply(context, {
    options: { group: flags.group, namespace, takeOver: [{ tool: "kapp" as const, ...searchOf(cluster) }] },
    plan: planDeleteGroup,
    run: deleteGroup,
    inherited: await inheritedBy(context, async () =>
      (await appsIn(namespace, context)).filter(({ group }) => group === flags.group),
    ),
    notFoundMessage: `App group '${flags.group}' (namespace: ${namespace}) has no apps`,
  });
};

/** As in kapp, each real subfolder is a member, and nothing else is. */
async function readFolder({ flags, ui }: Context<typeof GROUP_DEPLOY>) {
  const { directory } = flags;
  function fail(code: ProblemCode, message: string, hint: string): never {
    throw new DavitError({ code, message, hint, source: { file: directory } });
  }
  const entries = await readdir(directory, { withFileTypes: true }).catch(({ code }: NodeJS.ErrnoException) =>
    fail("UNREADABLE_INPUT", `It cannot be read (${code}).`, "Check the path and its permissions."),
  );
  for (const entry of entries) {
    const isManifest =
      entry.isFile() && FOLDERS.extensions.some((extension) => entry.name.endsWith(extension));
    if (isManifest || entry.isSymbolicLink())
      ui.warn(`${join(directory, entry.name)} is not deployed: only real subfolders are members.`);
  }
  const names = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  if (names.length === 0 && !flags["allow-empty"] && !flags["allow-mass-delete"])
    fail("EMPTY_INPUT", "It has no subfolder.", "To really delete every member, pass --allow-empty.");
  return {
    members: names.sort(compareText).map((name) => ({ name, files: [join(directory, name)] })),
    links: entries.filter((entry) => entry.isSymbolicLink()).map(({ name }) => name),
  };
}

/** Links are not followed, so a member whose folder has become one would be deleted by accident. */
function refuseLinkedMembers(
  { apps }: Plan,
  links: readonly string[],
  { group, directory }: { group: string; directory: string },
): void {
  throwIfAny(
    links
      .filter((name) => apps.some(({ record }) => record.app.name === `${group}-${name}`))
      .map((name) => ({
        code: "UNREADABLE_INPUT",
        message: `This is a link, which kapp does not follow, so app ${group}-${name} would be deleted.`,
        hint: "Make it a real folder. To really delete the app, remove the link.",
        source: { file: join(directory, name) },
      })),
  );
}

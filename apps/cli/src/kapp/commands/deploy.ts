import { deploy, type Policy, plan, type TakeoverSource } from "@davit/sdk";
import { readingOf } from "../../terminal.ts";
import { previousOf, searchOf, targetOf } from "../apps.ts";
import { planAndApply } from "../apply.ts";
import type { Action } from "../context.ts";
import { checkPlan, deployOptionsOf, targetNamespaces } from "../deploy-options.ts";
import type { DEPLOY } from "../flags/write.ts";
import { load } from "../input.ts";
import { writeMetadata } from "../output/metadata.ts";
import { badOption } from "../../output/problems.ts";

const ANY_API_SERVICE_IS_READY: Partial<Policy> = {
  waitRules: [
    {
      match: { type: "is", group: "apiregistration.k8s.io", kind: "APIService" },
      observedGeneration: false,
      conditions: ["True", "False", "Unknown"].map((status) => ({
        type: "Available",
        status,
        outcome: "ready",
        observedGeneration: false,
      })),
    },
  ],
};

export const appDeploy: Action<typeof DEPLOY> = async (context) => {
  const { flags, io } = context;
  const shared = await deployOptionsOf(context);
  const cluster = await context.connect();
  const target = targetOf(cluster, flags);
  if (target.selector !== undefined && !target.pair)
    throw badOption("A deploy needs a label that it can put on objects.", "Write -a label:key=value.");

  const search = searchOf(cluster, flags, targetNamespaces(flags));
  const previous = await previousOf(target, context);
  const source: TakeoverSource = previous
    ? { tool: previous.tool, name: previous.name }
    : { tool: "kapp", selector: target.selector };
  const { file: files } = flags;
  // --diff-filter plans twice, and a pipe can be read only once.
  const input = flags["diff-filter"] ? await load(files, context) : { files, ...readingOf(files, io) };
  return planAndApply(context, {
    options: {
      ...shared,
      ...input,
      app: target.name,
      labelling: { ...shared.labelling, ...target.pair },
      policy: {
        ...shared.policy,
        ...(flags["dangerous-ignore-failing-api-services"] && ANY_API_SERVICE_IS_READY),
      },
      takeOver: [{ ...source, ...search }],
    },
    plan,
    run: deploy,
    check: (planned) => checkPlan(cluster, flags, planned),
    after: (ending) => writeMetadata(context, ending),
  });
};

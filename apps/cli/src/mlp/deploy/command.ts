import { connect, loadInput } from "@davit/sdk";
import { badOption } from "../../output/problems.ts";
import { readingOf } from "../../terminal.ts";
import type { Context } from "../context.ts";
import type { DEPLOY } from "../flags.ts";
import { planOrDeploy } from "./deploy.ts";
import { runFilteredJobs } from "./filtered-jobs.ts";
import { connectionOf, deployOptions } from "./options.ts";

export async function deployCommand(context: Context<typeof DEPLOY>): Promise<void> {
  const { flags, io, reporter, warn } = context;
  const reading = readingOf(flags.filename, io);
  if (reading.stdin && flags.filename.length > 1) throw badOption("-f takes either - or paths, not both.");
  // Read here and not by the deploy, because the front end adds Jobs to the input and selects from it.
  const input = await loadInput({ files: flags.filename, ...reading, timeoutMs: flags.timeout });
  warn(input.warnings);
  const cluster = await connect(connectionOf(context));
  reporter.connected(cluster);
  const connected = { ...context, cluster };
  try {
    if (flags["filtered-job-annotation"]) await runFilteredJobs(input.resources, connected);
    else await planOrDeploy(deployOptions(input, connected), connected);
  } finally {
    cluster.close();
  }
}

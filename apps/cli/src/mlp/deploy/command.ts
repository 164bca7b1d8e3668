import { connect, loadInput } from "@davit/sdk";
import { badOption } from "../../output/problems.ts";
import { stdinFor } from "../../terminal.ts";
import { carryOut } from "./carry-out.ts";
import { runFilteredJobs } from "./filtered-jobs.ts";
import { connectionOf, type DeployContext, deployOptions } from "./options.ts";

export async function deployCommand(context: DeployContext): Promise<void> {
  const { flags, io, reporter, warn } = context;
  const stdin = stdinFor(flags.filename, io);
  if (stdin && flags.filename.length > 1) throw badOption("-f takes either - or paths, not both.");
  // Read here and not by the deploy, because the front end adds Jobs to the input and selects from it.
  const input = await loadInput({ files: flags.filename, stdin, signal: io.signal });
  warn(input.warnings);
  const cluster = await connect(connectionOf(context));
  reporter.connected(cluster);
  try {
    if (flags["filtered-job-annotation"]) await runFilteredJobs(cluster, input, context);
    else await carryOut(cluster, deployOptions(cluster, input, context), context);
  } finally {
    cluster.close();
  }
}

import { connect } from "@davit/sdk";
import { runFilteredJobs } from "./filtered-jobs.ts";
import { readInput } from "./input.ts";
import { connectionOf, type DeployContext, deployOptions } from "./options.ts";
import { carryOut } from "./carry-out.ts";

export async function deployCommand(context: DeployContext): Promise<void> {
  const input = await readInput(context);
  const cluster = await connect(connectionOf(context));
  context.reporter.connected(cluster);
  try {
    if (context.flags["filtered-job-annotation"]) await runFilteredJobs(cluster, input, context);
    else await carryOut(cluster, deployOptions(cluster, input, context), context);
  } finally {
    cluster.close();
  }
}

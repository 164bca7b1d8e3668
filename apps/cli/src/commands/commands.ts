import {
  type Cluster,
  DavitError,
  deleteApp,
  deleteGroup,
  deploy,
  deployGroup,
  forget,
  hasChanges,
  listApps,
  massDeleteProblem,
  type Plan,
  plan,
  planGroup,
  type RunResult,
  status,
} from "@davit/sdk";
import type { Flags } from "../flags/sets.ts";
import type { Reporter } from "../output/reporter.ts";
import type { CommandName } from "../program.ts";
import type { Io } from "../terminal.ts";
import { consentFrom } from "./consent.ts";

interface Context {
  readonly cluster: Cluster;
  readonly flags: Flags;
  readonly io: Io;
  readonly reporter: Reporter;
}

type Command = (context: Context) => Promise<number | void>;

/** The SDK's options have the flags' names, but for these. */
function optionsOf({ flags, io }: Context) {
  const stdin = flags.file?.includes("-") ? (io.stdin as AsyncIterable<Uint8Array>) : undefined;
  return { ...flags, files: flags.file, timeoutMs: flags.timeout, stdin, signal: io.signal };
}

type Options = ReturnType<typeof optionsOf>;

function writing(action: (cluster: Cluster, options: Options) => Promise<RunResult>): Command {
  return async (context) => {
    const { cluster, flags, io, reporter } = context;
    const hooks = { onEvent: reporter.event, ...consentFrom(flags, io) };
    reporter.result(await action(cluster, { ...optionsOf(context), ...hooks }));
  };
}

function previewing(action: (cluster: Cluster, options: Options) => Promise<Plan>): Command {
  return async (context) => {
    const planned = await action(context.cluster, optionsOf(context));
    context.reporter.plan(planned);
    if (planned.massDelete) throw new DavitError(massDeleteProblem(planned.massDelete));
    return context.flags.exitCode && hasChanges(planned) ? 2 : 0;
  };
}

export const COMMANDS: Readonly<Record<CommandName, Command>> = {
  deploy: writing(deploy),
  plan: previewing(plan),
  delete: writing(deleteApp),
  forget: writing(forget),
  "group deploy": writing(deployGroup),
  "group plan": previewing(planGroup),
  "group delete": writing(deleteGroup),
  list: async (context) => context.reporter.apps(await listApps(context.cluster, optionsOf(context))),
  status: async (context) => context.reporter.status(await status(context.cluster, optionsOf(context))),
};

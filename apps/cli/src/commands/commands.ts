import {
  adopt,
  deleteApp,
  deleteGroup,
  deploy,
  deployGroup,
  forget,
  history,
  listApps,
  plan,
  planAdopt,
  planDelete,
  planDeleteGroup,
  planForget,
  planGroup,
  planRollback,
  planUndo,
  planUndoGroup,
  rollback,
  status,
  undo,
  undoGroup,
} from "@davit/sdk";
import type { CommandName } from "../flags/grammar.ts";
import { applySaved, previewing, writing } from "./changing.ts";
import { type Command, optionsOf } from "./context.ts";
import { showLogs } from "./logs.ts";

export const COMMANDS: Readonly<Record<CommandName, Command>> = {
  deploy: writing(deploy),
  plan: previewing(plan),
  apply: applySaved,
  undo: writing(undo, planUndo),
  rollback: writing(rollback, planRollback),
  delete: writing(deleteApp, planDelete),
  adopt: writing(adopt, planAdopt),
  forget: writing(forget, planForget),
  "group deploy": writing(deployGroup),
  "group plan": previewing(planGroup),
  "group delete": writing(deleteGroup, planDeleteGroup),
  "group undo": writing(undoGroup, planUndoGroup),
  list: async (context) =>
    context.reporter.apps(await listApps(context.cluster, optionsOf(context)), context.flags),
  status: async (context) => context.reporter.status(await status(context.cluster, optionsOf(context))),
  history: async (context) => context.reporter.history(await history(context.cluster, optionsOf(context))),
  logs: showLogs,
};

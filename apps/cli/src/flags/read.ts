import { flagOf } from "@davit/core";
import type { DavitCommand } from "./command.ts";
import type { Flags } from "./flags.ts";

/** What a project's file says of each app. */
const OF_THE_FILE = [
  "namespace",
  "file",
  "kustomize",
  "chart",
  "version",
  "repo",
  "plainHttp",
  "values",
  "set",
  "setString",
  "setJson",
  "setFile",
  "setLiteral",
  "reuseValues",
  "skipCrds",
  "from",
  "fromNamespace",
];

type Parsed = Omit<Flags, "app" | "context"> & {
  readonly app?: string | string[];
  readonly context?: string[];
};

/** The flags that were given. Those that were not have no value, so that a project's file or a saved plan can decide. */
export function flagsOf(command: DavitCommand): Flags {
  const given = Object.entries(command.optsWithGlobals()).filter(
    ([key]) => command.getOptionValueSource(key) !== "default",
  );
  const { app = [], context = [], ...flags } = Object.fromEntries(given) as Parsed;
  const apps = [app].flat();
  const has = (long: string) => command.options.some((option) => option.long === long);

  if (flags.environment === undefined) {
    const stray = (["project", "run", "var"] as const).find((key) => flags[key] !== undefined);
    if (stray) command.error(`error: ${flagOf(stray)} needs -e, --environment`);
    if (has("--app") && apps.length === 0)
      command.error("error: required option '-a, --app <name>' not specified, nor -e for a project");
    if (new Set(apps).size > 1)
      command.error("error: -a can only name several apps with -e. Run the command once for each");
  } else {
    const [stray] = given.find(([key]) => OF_THE_FILE.includes(key)) ?? [];
    if (stray)
      command.error(
        `error: ${flagOf(stray)} cannot go with -e, since the project's file says that for each app`,
      );
    const bare = context.find((text) => !text.includes("="));
    if (bare !== undefined && contextsOf(context).contexts)
      command.error(
        `error: --context ${bare} names no cluster, and so cannot go with --context CLUSTER=CONTEXT`,
      );
  }
  return {
    ...flags,
    app: apps[0] ?? "",
    apps: flags.environment && apps.length > 0 ? apps : undefined,
    context: context.at(-1),
    ...contextsOf(context),
    operands: command.args,
  };
}

function contextsOf(texts: readonly string[]): Pick<Flags, "contexts"> {
  const pairs = texts.flatMap((text) => {
    const [, cluster, context] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
    return cluster && context ? [[cluster, context] as const] : [];
  });
  return { contexts: pairs.length > 0 ? Object.fromEntries(pairs) : undefined };
}

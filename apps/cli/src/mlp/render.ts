import { stat } from "node:fs/promises";
import { join } from "node:path";
import { generate, hydrate, interpolate, kustomize, writeFiles } from "@davit/sdk";
import { badOption } from "../output/problems.ts";
import { stdinFor } from "../terminal.ts";
import type { Context } from "./context.ts";
import { BUILD, type GENERATE, type INTERPOLATE, type KUSTOMIZE } from "./flags.ts";

export function interpolateCommand(context: Context<typeof INTERPOLATE>): Promise<void> {
  const { filename, "allow-missing-filenames": allowMissing } = context.flags;
  return renderWith((paths, options) => interpolate(paths, { ...options, allowMissing }), filename, context);
}

export function generateCommand(context: Context<typeof GENERATE>): Promise<void> {
  return renderWith(generate, context.flags["config-file"], context);
}

async function renderWith(
  render: typeof generate,
  paths: readonly string[],
  { flags, io, warn }: Context<typeof INTERPOLATE> | Context<typeof GENERATE>,
): Promise<void> {
  const options = { env: io.env, prefixes: flags["env-prefix"], out: flags.out, stdin: stdinFor(paths, io) };
  const { files, warnings } = await render(paths, options);
  warn(warnings);
  io.signal?.throwIfAborted();
  await writeFiles(files, { folder: flags.out });
}

export async function hydrateCommand({ operands }: Context): Promise<void> {
  await writeFiles(await hydrate(operands.length > 0 ? operands : ["."]));
}

export async function kustomizeCommand(context: Context<typeof KUSTOMIZE>): Promise<void> {
  const { flags, given, operands, io, reporter } = context;
  const [directory = ".", ...more] = operands;
  if (more.length > 0 || directory === "")
    throw badOption("kustomize takes one folder.", "Is a variable unset, or a space unquoted?");
  const passed = Object.entries(flags)
    .filter(([name]) => name in BUILD && given.has(name))
    .flatMap(([name, value]) => [value].flat().map((item) => `--${name}=${item}`));
  const text = await kustomize(directory, {
    flags: passed,
    env: io.env,
    signal: io.signal,
    onWarning: reporter.warning,
  });
  if (flags.output === undefined) return void io.stdout.write(text);
  const isFolder = (await stat(flags.output).catch(() => undefined))?.isDirectory();
  await writeFiles([{ path: isFolder ? join(flags.output, "kustomize-output.yaml") : flags.output, text }]);
}

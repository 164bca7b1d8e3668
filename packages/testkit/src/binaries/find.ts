import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { devNull } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { promisify } from "node:util";
import { sync as isExecutable } from "isexe";
import { cacheFolder, fillOnce } from "./cache.ts";
import { type BinaryName, type Program, programs } from "./catalogue.ts";
import { download } from "./download.ts";

export interface FindOptions {
  /** A folder to look in first, whose versions are not checked. Defaults to `DAVIT_TEST_BINARIES`. */
  readonly binaries?: string;
  /** Where `PATH` and the `DAVIT_TEST_*` variables are read. Defaults to `process.env`. */
  readonly env?: NodeJS.ProcessEnv;
  /** Told before an install or a download, which can take a minute. */
  readonly onProgress?: (message: string) => void;
}

const run = promisify(execFile);
const windows = process.platform === "win32";
const platform = {
  os: windows ? "windows" : process.platform,
  arch: process.arch === "x64" ? "amd64" : process.arch,
};
const fileName = (name: string) => (windows ? `${name}.exe` : name);
const ADVICE = "Put it in a folder named by DAVIT_TEST_BINARIES, or name a cluster in DAVIT_TEST_KUBECONFIG.";

/**
 * The path of a program, from the first of: the named folder, PATH (if the version fits), the cache,
 * conda-forge (if micromamba, mamba or conda is on PATH), the makers' release.
 */
export async function findBinary(name: BinaryName, options: FindOptions = {}): Promise<string> {
  const { env = process.env, binaries = env.DAVIT_TEST_BINARIES, onProgress } = options;
  if (!Object.hasOwn(programs, name)) {
    throw new Error(`Unknown program "${name}". The test kit knows ${Object.keys(programs).join(", ")}.`);
  }
  const program: Program = programs[name];
  const { file: command = name } = program;

  if (binaries && !existsSync(binaries))
    throw new Error(`The folder of binaries ${binaries} does not exist.`);
  const [named] = executables(name, [binaries]);
  if (named) return named;

  const path = env.PATH?.split(delimiter) ?? [];
  for (const file of executables(command, path)) {
    if (await hasFittingVersion(file, program)) return file;
  }

  // Programs of one conda package share an entry, so the package is installed once.
  const condaEntry = join(cacheFolder(env), `conda-${program.conda.replace(/[^\w.]+/g, "-")}`);
  const releaseEntry = join(cacheFolder(env), `${name}-${program.version}-${platform.os}-${platform.arch}`);
  const cached = () =>
    executables(command, [join(condaEntry, "bin"), join(condaEntry, "Library", "bin"), releaseEntry])[0];
  const present = cached();
  if (present) return present;

  const [conda] = ["micromamba", "mamba", "conda"].flatMap((manager) => executables(manager, path));
  const release = program.release(platform);
  try {
    if (conda) {
      await fillOnce(condaEntry, async (prefix) => {
        onProgress?.(`Installing ${program.conda} from conda-forge`);
        const channel = ["--override-channels", "--channel", "conda-forge"];
        await run(conda, ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, program.conda], {
          env,
        });
      });
    } else if (release) {
      await fillOnce(releaseEntry, (folder) => {
        onProgress?.(`Downloading ${name} ${program.version}`);
        return download(release, { target: join(folder, fileName(command)), mirror: env.DAVIT_TEST_MIRROR });
      });
    } else {
      throw new Error(`There is no official build to download for ${platform.os}; use a kind cluster.`);
    }
    const installed = cached();
    if (installed) return installed;
    throw new Error(`${conda ? condaEntry : releaseEntry} lacks it. Remove that folder to install it again.`);
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message.trim() : String(cause);
    throw new Error(`Cannot get ${name}. ${reason}\n${ADVICE}`, { cause });
  }
}

function executables(name: string, folders: readonly (string | undefined)[]): string[] {
  return folders
    .flatMap((folder) => (folder ? [resolve(folder, fileName(name))] : []))
    .filter((file) => isExecutable(file, { ignoreErrors: true }));
}

async function hasFittingVersion(file: string, { versionArgs, accepts }: Program): Promise<boolean> {
  // Some kubectl wrappers ask the current cluster which version to run.
  const env = { ...process.env, KUBECONFIG: devNull };
  const answer = await run(file, versionArgs, { env, timeout: 20_000 }).catch(() => undefined);
  return answer !== undefined && accepts.test(answer.stdout);
}

// npm runs this when it installs davit from git. It cannot read the workspace, so pnpm does the build.
import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const { env } = process;
const { name, packageManager } = JSON.parse(readFileSync("package.json", "utf8"));

// npm first runs an install of its own in the clone, marked by this variable, and then packs the clone.
if (env._PACOTE_NO_PREPARE_) undoGlobalLink();
else if (env.npm_config_user_agent?.startsWith("npm/")) bundle();

/** Under `-g`, that inner install links the temporary clone into the global folder, which leaves a dead command. */
function undoGlobalLink() {
  const link = join(env.npm_config_global_prefix ?? "", "lib/node_modules", name);
  if (!existsSync(link) || realpathSync(link) !== realpathSync(".")) return;
  unlinkSync(link);
  mkdirSync(link);
}

function bundle() {
  const local = Object.entries(env).filter(
    ([key]) => !/^npm_config_(global|location|prefix|force)$/i.test(key),
  );
  // With CI set, pnpm replaces npm's node_modules without asking.
  const options = { env: { ...Object.fromEntries(local), CI: "true" }, stdio: ["ignore", 2, 2] };
  for (const command of ["install --frozen-lockfile", "run bundle"])
    execSync(`npx --yes ${packageManager} ${command}`, options);
}

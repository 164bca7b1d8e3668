// Usage: node packages/parse/bench/read.js FOLDER [RUNS], after a build.
// Each run is a new process that imports the package and loads the folder. Node's own start is not counted.
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";

const [folder, runs = "9"] = process.argv.slice(2);

if (folder === undefined) {
  console.error("Usage: node read.js FOLDER [RUNS]");
  process.exitCode = 1;
} else if (runs === "--once") {
  console.log(JSON.stringify(await measure()));
} else {
  const command = ["--max-old-space-size=512", fileURLToPath(import.meta.url), folder, "--once"];
  const samples = Array.from({ length: Number(runs) }, () =>
    JSON.parse(execFileSync(process.execPath, command)),
  );
  const median = (key) => samples.map((sample) => sample[key]).sort((a, b) => a - b)[samples.length >> 1];
  const { bytes, objects, problems, warnings, first } = samples[0];
  const rate = (key) => `${median(key).toFixed(0)} ms, ${(bytes / 1000 / median(key)).toFixed(1)} MB/s`;
  console.log(
    `${(bytes / 1e6).toFixed(2)} MB, ${objects} objects, ${problems} problems, ${warnings} warnings`,
  );
  if (first) console.log(`first problem: ${first}`);
  console.log(`wall ${rate("wallMs")}; CPU ${rate("cpuMs")}; peak RSS ${median("rssMb").toFixed(0)} MB`);
}

async function measure() {
  const [started, cpuBefore] = [performance.now(), process.cpuUsage()];
  const { loadManifests } = await import("@davit/parse");
  const { manifests, problems, warnings } = await loadManifests([folder]);
  const [wallMs, { user, system }] = [performance.now() - started, process.cpuUsage(cpuBefore)];
  const files = new Set([...manifests, ...problems].map(({ source }) => source.file));
  return {
    wallMs,
    cpuMs: (user + system) / 1000,
    rssMb: process.resourceUsage().maxRSS / 1024,
    bytes: [...files].reduce((sum, file) => sum + statSync(file).size, 0),
    objects: manifests.length,
    problems: problems.length,
    warnings: warnings.length,
    first: problems[0]?.message,
  };
}

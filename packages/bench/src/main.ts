import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { Argument, Command } from "commander";
import { svgChart } from "./chart.ts";
import { formatSeconds, markdownTable, type Result, summarize } from "./results.ts";
import { type Contest, folderSuite, SUITES } from "./suites.ts";
import { findPeers } from "./tools.ts";

const program = new Command("pnpm bench")
  .description("Runs the built davit beside kubectl, Helm and, if it is on PATH, kapp.")
  .addArgument(
    new Argument("[suite...]", "what to run (default: lifecycle, unless --folder is given)").choices([
      ...SUITES.keys(),
    ]),
  )
  .option("--folder <path>", "also time an unchanged deploy of these manifests")
  .option("--runs <count>", "how many runs each median is taken of", "3")
  .option("--peers <names>", "only these, separated by commas, or none")
  .option("--chart <file>", "write an SVG chart")
  .parse();
const flags = program.opts<{ folder?: string; runs: string; peers?: string; chart?: string }>();
if (!/^[1-9]\d*$/.test(flags.runs)) program.error("--runs takes a whole number, 1 or more.");

const available = await findPeers();
const names = flags.peers === "none" ? [] : (flags.peers?.split(",") ?? available.map(({ name }) => name));
const peers = names.map(
  (name) => available.find((peer) => peer.name === name) ?? program.error(`There is no peer ${name}.`),
);
const fromCaller = (path: string) => resolve(process.env.INIT_CWD ?? "", path);

const results: Result[] = [];
const failed = new Set<string>();
const contest: Contest = {
  peers,
  runs: Number(flags.runs),
  record(work, tool, sample) {
    results.push({ work, tool, ...sample });
    process.stderr.write(`${work}: ${tool} ${formatSeconds(sample.seconds)} s\n`);
  },
  turn: (tool, play) =>
    play().catch((error: unknown) => {
      process.stderr.write(`${tool} failed. ${String(error)}\n`);
      failed.add(tool);
    }),
};

const suites = (program.args.length > 0 || flags.folder ? program.args : ["lifecycle"]).flatMap(
  (name) => SUITES.get(name) ?? [],
);
if (flags.folder)
  suites.push(
    await folderSuite(fromCaller(flags.folder)).catch((error: Error) => program.error(error.message)),
  );
for (const suite of suites) await suite(contest);

const rows = summarize(results, names);
process.stdout.write(`${markdownTable(rows)}\n`);
if (failed.size > 0) {
  process.stdout.write(
    `\nThe comparison is incomplete. These failed or left the cluster wrong: ${[...failed].join(", ")}.\n`,
  );
  process.exitCode = 1;
}
if (flags.chart) writeFileSync(fromCaller(flags.chart), svgChart(rows));

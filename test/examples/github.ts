// Stand-ins for GitHub: its API for comments, and as much of its runner as action.yml needs.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { parse } from "yaml";
import { ROOT, read, writeFiles } from "../support.ts";

export const ACTION = parse(read("action.yml"));

const BOT = { login: "github-actions[bot]", type: "Bot" };
const USERS = { workflow: BOT, fork: BOT, personal: { login: "deployer", type: "User" } };

/** The comments of pull request 7 in acme/shop. The tokens are the keys of `USERS`. */
export async function startApi({ onTestFinished }) {
  const comments = [];
  async function answer(request) {
    const { pathname, searchParams } = new URL(request.url, "http://github");
    const token = request.headers.authorization.replace("Bearer ", "");
    const user = USERS[token];
    const forbidden = [403, { message: "Resource not accessible by integration" }];
    if (!user) return [401, { message: "Bad credentials" }];
    if (pathname === "/user") return user === BOT ? forbidden : [200, user];
    const route = `${request.method} ${pathname.replace("/repos/acme/shop/issues/", "")}`;
    if (route === "GET 7/comments") {
      const [size, page] = ["per_page", "page"].map((name) => Number(searchParams.get(name)));
      return [200, comments.slice(size * (page - 1), size * page)];
    }
    if (token === "fork") return forbidden;
    const { body } = await json(request);
    if (body.length > 65_536) return [422, { message: "Body is too long" }];
    if (route === "POST 7/comments")
      return [201, comments[comments.push({ id: comments.length, user, body }) - 1]];
    const comment = comments.find(({ id }) => route === `PATCH comments/${id}`);
    return comment ? [200, Object.assign(comment, { body })] : [404, { message: "Not Found" }];
  }
  const server = createServer((request, response) => {
    void answer(request).then(([status, body]) => response.writeHead(status).end(JSON.stringify(body)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { comments, url: `http://127.0.0.1:${server.address().port}` };
}

/** Runs the steps of action.yml in `workspace`. `onStep` gets the process of each. */
export async function runAction(workspace, inputs, options) {
  const {
    event = "pull_request",
    ref = "refs/heads/main",
    token = "workflow",
    matrix = null,
    onStep,
  } = options;
  const temp = await mkdtemp(join(workspace, ".runner-"));
  const pull = event === "pull_request" && { pull_request: { number: 7, head: { sha: "c0ffee" } } };
  await writeFiles(temp, { event: { repository: { default_branch: "main" }, ...pull }, summary: "" });
  const env = {
    ...process.env,
    GITHUB_ACTION_PATH: ROOT,
    GITHUB_EVENT_NAME: event,
    GITHUB_EVENT_PATH: join(temp, "event"),
    GITHUB_OUTPUT: join(temp, "output"),
    GITHUB_REF: ref,
    GITHUB_REPOSITORY: "acme/shop",
    GITHUB_RUN_ID: "1",
    GITHUB_SERVER_URL: "https://github.example",
    GITHUB_STEP_SUMMARY: join(temp, "summary"),
    RUNNER_TEMP: temp,
    // Node would parse them at each start, which takes longer than most steps do.
    NODE_EXTRA_CA_CERTS: undefined,
    ...options.env,
  };

  const values = { "github.token": token, "toJSON(matrix)": JSON.stringify(matrix), "!cancelled()": true };
  const valueOf = (expression) =>
    expression.split(" && ").reduce((left, name) => left && (values[name] ?? ""), true);
  const fill = (text = "") =>
    String(text).replace(/\$\{\{ (.*?) \}\}/g, (_, expression) => valueOf(expression));
  const fillAll = (texts = {}) =>
    Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, fill(text)]));
  for (const [name, input] of Object.entries(ACTION.inputs))
    values[`inputs.${name}`] = inputs[name] ?? fill(input.default);

  const result = { failed: false, log: "", artifacts: {} };
  for (const step of ACTION.runs.steps) {
    if (result.failed && !step.if?.includes("cancelled()")) continue;
    if (step.if && !fill(step.if)) continue;
    if (step.uses) {
      const { name, path } = fillAll(step.with);
      result.artifacts[name] = await readFile(path, "utf8");
      values[`steps.${step.id}.outputs.artifact-url`] = `https://github.example/artifacts/${name}`;
      continue;
    }
    await writeFiles(temp, { output: "" });
    const child = spawn("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", fill(step.run)], {
      cwd: join(workspace, fill(step["working-directory"])),
      env: { ...env, ...fillAll(step.env) },
    });
    onStep?.(child);
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (result.log += text));
    const [code] = await once(child, "close");
    result.failed ||= code !== 0;
    for (const [, name, value] of (await readFile(env.GITHUB_OUTPUT, "utf8")).matchAll(/^(.*?)=(.*)/gm))
      values[`steps.${step.id}.outputs.${name}`] = value;
  }
  return { ...result, summary: await readFile(env.GITHUB_STEP_SUMMARY, "utf8") };
}

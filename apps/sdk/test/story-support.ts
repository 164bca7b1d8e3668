import { expect, test } from "vitest";
import { shared } from "./shared-support.ts";
import { proxied, setUp, uniqueName } from "./support.ts";
import { watchPlan } from "./writing-support.ts";

/**
 * Gives a function like `test`, for tests that deploy and edit objects of their own. Most of a deploy's cost is its lock,
 * record and history, so these stories share an app: once each of them has asked for a deploy, one run serves them all.
 *
 * A story gets the app, and a name with which the names of its objects must start. Its plans have only those objects.
 * Every deploy has the `options` given here, whatever a story passes, and must succeed.
 */
export function storiesInOneApp(options = { wait: false }) {
  const stories = [];
  const outcomes = shared((context) => runTogether(stories, options, context));
  return (title, body) => {
    const name = uniqueName(
      title
        .toLowerCase()
        .match(/[a-z]+/g)
        .join("-")
        .slice(0, 30),
    );
    const index = stories.push({ name, body, input: [] }) - 1;
    test(title, async () => {
      const { status, reason } = (await outcomes())[index];
      if (status === "rejected") throw reason;
    });
  };
}

async function runTogether(stories, options, context) {
  const app = { ...(await setUp(context)), ...context };
  const seen = await proxied(app);
  const running = new Set(stories);

  /** Plans go first: a deploy would repair the edits that another story is about to plan for. */
  function runOnceAllAsk() {
    const asking = [...running].filter(({ call }) => call);
    if (asking.length === 0 || asking.length < running.size) return;
    const planning = asking.filter(({ call }) => call.verb === "plan");
    const input = stories.flatMap((story) => story.input);
    const run = planning.length > 0 ? watchPlan(seen, input) : app.deploy(input, options);
    for (const story of planning.length > 0 ? planning : asking) {
      story.call.resolve(run);
      story.call = undefined;
    }
  }

  async function tell(story) {
    const { name, body } = story;
    async function ask(verb, input) {
      const { plan, dryRuns } = await new Promise((resolve) => {
        Object.assign(story, { input, call: { verb, resolve } });
        runOnceAllAsk();
      });
      const changes = plan.changes.filter(({ ref }) => ref.name.startsWith(name));
      // With objects of other names, "no change" and "no dry run" would always hold.
      expect(changes, `the objects whose names start with ${name}`).not.toEqual([]);
      return { plan: { ...plan, changes }, dryRuns: dryRuns?.filter((path) => path.includes(name)) };
    }
    const own = {
      deploy: (input) => ask("deploy", input),
      watchPlan: (input) => ask("plan", input),
      plan: async (input) => (await ask("plan", input)).plan,
    };
    try {
      await body({ ...app, ...own }, name);
    } finally {
      running.delete(story);
      runOnceAllAsk();
    }
  }

  return Promise.allSettled(stories.map(tell));
}

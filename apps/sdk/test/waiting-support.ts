/** Starts a deploy that the test will help along. */
export function start(app, resources, options = {}) {
  const events = [];
  const done = app.deploy(resources, { ...options, onEvent: (event) => events.push(event) });
  // A failure must wait for the test to look at it.
  done.catch(() => {});
  const messagesOf = (name) =>
    events.filter(({ type, ref }) => type === "waiting" && ref.name === name).map(({ message }) => message);
  return {
    done,
    /** `type name` of each write and each end of a wait so far. */
    steps: () =>
      events
        .filter(({ type }) => ["applied", "ready", "deleted"].includes(type))
        .map(({ type, ref }) => `${type} ${ref.name}`),
    untilWaitingFor: (name, reason = /./) => app.poll(() => messagesOf(name).at(-1) ?? "").toMatch(reason),
  };
}

export const watchesOf = ({ proxy }) => proxy.requests.filter(({ watch }) => watch);

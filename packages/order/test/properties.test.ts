import { refKey } from "@davit/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { orderApplies, orderDeletes } from "../src/index.ts";
import { applying, backend, crd, deleting, idOf, node, rule, webhook } from "./helpers.ts";

const pool = [
  "Namespace shop",
  "Namespace ops",
  "ConfigMap shop/a",
  "Secret shop/b",
  "Role shop/a",
  "RoleBinding shop/a",
  "Deployment shop/a",
  "Job shop/b",
  "Widget shop/a",
  "Widget b",
  "PersistentVolumeClaim shop/a",
]
  .map((title) => node(title))
  .concat(crd(), webhook(), backend.service, backend.deployment);

const group = fc.constantFrom("a", "b", "c", "d");
const anyRule = fc
  .tuple(
    fc.constantFrom("apply", "delete"),
    fc.constantFrom("before", "after"),
    group,
    fc.constantFrom(undefined, 0, 1),
  )
  .map(([operation, position, name, priority]) => rule(`${operation} ${position} ${name}`, priority));
const wishes = fc.record({
  groups: fc.array(group, { maxLength: 1 }),
  rules: fc.array(anyRule, { maxLength: 2 }),
  dependsOn: fc.constantFrom(...pool.map((target) => [target]), ...pool.map(() => [])),
});
const apps = fc
  .shuffledSubarray(pool)
  .chain((members) =>
    fc.tuple(
      ...members.map(({ resource }) => wishes.map((wish) => ({ ...node("Job unused", wish), resource }))),
    ),
  );

/** The [earlier, later] pairs that must hold, worked out pair by pair. */
function requiredPairs(nodes, operation) {
  return nodes.flatMap((subject) =>
    nodes
      .filter((target) => target !== subject)
      .flatMap((target) => {
        const positions = subject.rules
          .filter(
            (rule) =>
              rule.operation === operation &&
              rule.priority === undefined &&
              target.groups.includes(rule.group),
          )
          .map(({ position }) => position);
        if (subject.dependsOn.some((ref) => refKey(ref) === idOf(target))) {
          positions.push(operation === "apply" ? "after" : "before");
        }
        return positions.map((position) => (position === "before" ? [subject, target] : [target, subject]));
      }),
  );
}

function isCyclic(pairs) {
  const rest = pairs.filter(([earlier]) => pairs.some(([, later]) => later === earlier));
  return rest.length === pairs.length ? rest.length > 0 : isCyclic(rest);
}

function attempt(nodes) {
  try {
    return orderApplies(nodes);
  } catch (error) {
    return error.message;
  }
}

const holds = (predicate) => fc.assert(fc.property(apps, predicate), { numRuns: 500 });

test("applies respect every required edge, and fail exactly when those form a cycle", () => {
  holds((nodes) => {
    const pairs = requiredPairs(nodes, "apply");
    if (isCyclic(pairs)) {
      expect(attempt(nodes)).toMatch(/wait for each other/);
      return;
    }
    const waits = applying(nodes);
    for (const [earlier, later] of pairs) expect(waits(later, earlier)).toBe(true);
    const objects = orderApplies(nodes).filter(({ id }) => !id.startsWith("#"));
    expect(objects.map(({ id }) => id).sort()).toEqual(nodes.map(idOf).sort());
  });
});

test("deletes cover every object once, and respect every required edge unless those form a cycle", () => {
  holds((nodes) => {
    const waves = orderDeletes(nodes);
    expect(waves.flat().sort()).toEqual(nodes.map(idOf).sort());
    expect([...waves].every((wave) => wave?.length > 0)).toBe(true);
    const pairs = requiredPairs(nodes, "delete");
    const wave = deleting(nodes);
    for (const [earlier, later] of isCyclic(pairs) ? [] : pairs)
      expect(wave(earlier)).toBeLessThan(wave(later));
  });
});

test("the order of the objects and of their rules makes no difference", () => {
  holds((nodes) => {
    const reversed = nodes.toReversed().map((member) => ({ ...member, rules: member.rules.toReversed() }));
    expect(attempt(reversed)).toEqual(attempt(nodes));
    expect(orderDeletes(reversed)).toEqual(orderDeletes(nodes));
  });
});

test("no shape of object throws", () => {
  const key = fc.constantFrom(
    "service",
    "selector",
    "clientConfig",
    "rules",
    "names",
    "template",
    "claimName",
    "group",
  );
  const junk = fc.anything({ key, maxDepth: 3, maxKeys: 3 });
  fc.assert(
    fc.property(junk, (value) => {
      const nodes = pool.map(({ resource }) => ({ resource: { ...resource, spec: value, webhooks: value } }));
      expect(orderApplies(nodes).length).toBeGreaterThanOrEqual(pool.length);
      expect(orderDeletes(nodes).flat()).toHaveLength(pool.length);
    }),
  );
});

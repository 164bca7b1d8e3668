import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { deleteRecord, readRecord, readSnapshot, writeRecord } from "../src/index.ts";
import { failureOf, setUp } from "./support.ts";

// The samples are what a release stored. Never change one: add another for a new version.

const sample = (name) => JSON.parse(readFileSync(new URL(`samples/${name}.json`, import.meta.url), "utf8"));
const [record] = sample("record-1");
const [revision] = sample("history-1");
const document = JSON.parse(record.data["record.json"]);
const PACKED = "snapshot.json.gz";
const snapshot = JSON.parse(gunzipSync(Buffer.from(revision.data[PACKED], "base64")).toString());

async function stored(context, objects, options) {
  const world = await setUp(context, options);
  const placed = (object) => ({ ...object, metadata: { ...object.metadata, namespace: world.namespace } });
  for (const object of objects) await world.admin.api.create(placed(object));
  return { ...world, get: (object) => world.admin.api.get(placed(object)) };
}

describe.concurrent("format 1", () => {
  test.for(["record-1", "record-1-sharded"])(
    "%s opens, and loses nothing when it is written again",
    async (name, context) => {
      const { cluster, app, get } = await stored(context, sample(name));
      const opened = await readRecord(cluster, app);
      expect(opened).toMatchObject({
        group: "all",
        labels: { team: "checkout" },
        entries: { length: 11 },
        history: { length: 4 },
      });
      await writeRecord(cluster, opened);
      expect(JSON.parse((await get(record)).data["record.json"])).toEqual(document);
    },
  );

  test("a revision opens whole", async (context) => {
    const { cluster, app } = await stored(context, [revision]);
    const { resources, policy, partial } = snapshot;
    expect(resources).toHaveLength(7);
    expect(await readSnapshot(cluster, app, document.history[0])).toMatchObject({
      resources,
      policy,
      partial,
    });
  });
});

describe.concurrent("damage is told as such", () => {
  test("in a record's wait rules", async (context) => {
    const text = JSON.stringify({ ...document, waitRules: [{}] });
    const { cluster, app } = await stored(context, [
      { ...record, data: { ...record.data, "record.json": text } },
    ]);
    expect((await failureOf(readRecord(cluster, app))).code).toBe("DAMAGED_RECORD");
  });

  test.for([{ policy: undefined }, { resources: [{}] }])("in a revision with %o", async (damage, context) => {
    const packed = gzipSync(JSON.stringify({ ...snapshot, ...damage })).toString("base64");
    const { cluster, app } = await stored(context, [{ ...revision, data: { [PACKED]: packed } }]);
    expect((await failureOf(readSnapshot(cluster, app, document.history[0]))).code).toBe("NO_REVISION");
  });
});

describe.concurrent("a newer format is refused, and left untouched", () => {
  test("in a record", async (context) => {
    const { cluster, app, proxy } = await stored(
      context,
      [{ ...record, data: { ...record.data, format: "3" } }],
      { proxy: true },
    );
    expect((await failureOf(readRecord(cluster, app))).code).toBe("NEWER_FORMAT");
    await failureOf(writeRecord(cluster, { app, entries: [] }));
    await failureOf(deleteRecord(cluster, { app, entries: [], revision: "any" }));
    expect(proxy.writes()).toEqual([]);
  });

  test("in a revision", async (context) => {
    const newer = gzipSync(JSON.stringify({ format: 3, laidOut: "differently" })).toString("base64");
    const { cluster, app, proxy } = await stored(context, [{ ...revision, data: { [PACKED]: newer } }], {
      proxy: true,
    });
    expect((await failureOf(readSnapshot(cluster, app, document.history[0]))).code).toBe("NEWER_FORMAT");
    expect(proxy.writes()).toEqual([]);
  });
});

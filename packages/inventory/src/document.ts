import { isArray, isObject, type Json, type JsonObject, type Ref, stringAt, valueAt } from "@davit/core";
import type { AppId, AppRecord, Entry, ListedApp, Revision } from "@davit/plan";

export type Retired = NonNullable<AppRecord["retiring"]>[number];

/** The JSON text of a record. */
export function documentOf(record: AppRecord): string {
  const { group, project, needs, labelling, labels, entries, retiring, history, waitRules, blank } = record;
  const flat = ({ ref, ...rest }: Entry | Retired) => Object.assign({}, ref, rest);
  const unlessEmpty = <T>(list?: readonly T[]) => (list?.length ? list : undefined);
  return JSON.stringify({
    group,
    project,
    needs: unlessEmpty(needs),
    labelling,
    labels,
    entries: entries.map(flat),
    retiring: unlessEmpty(retiring)?.map(flat),
    history: unlessEmpty(history),
    waitRules: unlessEmpty(waitRules),
    blank: unlessEmpty(blank),
  });
}

/** Throws an error that says, as a clause, what is wrong with the text. */
export function recordIn(text: string): Omit<AppRecord, "app" | "revision"> {
  const document = JSON.parse(text) as Json;
  if (!isArray(valueAt(document, ["entries"]))) throw new Error("it has no list of entries");
  const list = <T>(key: string, noun: string, read: (item: Stored) => T) => {
    const items = valueAt(document, [key]);
    if (items !== undefined && !isArray(items)) throw new Error(`its ${key} is not a list`);
    return items?.map((item, index) => read(new Stored(item, `${noun} ${index}`)));
  };
  const part = (key: string) => {
    const value = valueAt(document, [key]);
    return value === undefined ? undefined : new Stored(value, `its ${key}`);
  };
  const [labelling, project, whole] = [part("labelling"), part("project"), new Stored(document, "it")];
  return {
    group: stringAt(document, ["group"]),
    project: project && { ...idIn(project), environment: project.needed("environment") },
    needs: whole.optional("needs", isTexts),
    labelling: labelling && {
      key: labelling.needed("key"),
      value: labelling.needed("value"),
      scopesSelectors: labelling.fields.scopesSelectors !== false,
    },
    labels: part("labels")?.mapOf(isText),
    entries: list("entries", "entry", entryIn) ?? [],
    retiring: list("retiring", "retiring object", retiredIn),
    history: list("history", "revision", revisionIn),
    waitRules: list("waitRules", "wait rule", waitRuleIn),
    blank: whole.optional("blank", isTexts),
  };
}

/** The apps in the JSON text of a project's record. Throws if it is malformed. */
export function appsIn(text: string): ListedApp[] {
  const document = new Stored(JSON.parse(text) as Json, "it");
  return (document.optional("apps", isArray) ?? document.malformed()).map((item) => {
    const app = new Stored(item, "an app");
    const lastRun = app.fields.lastRun && revisionIn(new Stored(app.fields.lastRun, "a revision"));
    return { ...idIn(app), endedAt: app.text("endedAt"), lastRun: lastRun || undefined };
  });
}

const isText = (value: unknown) => typeof value === "string";
const isNumber = (value: unknown) => typeof value === "number";
const isTexts = (value: unknown): value is string[] => isArray(value) && value.every(isText);

/** One map of the document. A field of the wrong type throws. */
class Stored {
  readonly fields: JsonObject;
  readonly #name: string;

  constructor(value: Json | undefined, name: string) {
    this.#name = name;
    this.fields = isObject(value) ? value : this.malformed();
  }

  malformed(): never {
    throw new Error(`${this.#name} is malformed`);
  }

  optional<T>(key: string, is: (value: unknown) => value is T): T | undefined {
    const value = this.fields[key];
    return value === undefined ? undefined : is(value) ? value : this.malformed();
  }

  text(key: string): string | undefined {
    return this.optional(key, isText);
  }

  needed(key: string): string {
    return this.text(key) || this.malformed();
  }

  flag(key: string): true | undefined {
    return this.optional(key, (value) => value === true);
  }

  oneOf<T extends string>(key: string, choices: readonly T[]): T {
    return choices.find((choice) => choice === this.fields[key]) ?? this.malformed();
  }

  mapOf<T>(is: (value: unknown) => value is T): Record<string, T> {
    return Object.fromEntries(
      Object.keys(this.fields).map((key) => [key, this.optional(key, is) ?? this.malformed()]),
    );
  }
}

function idIn(stored: Stored): AppId {
  return { namespace: stored.needed("namespace"), name: stored.needed("name") };
}

function refIn(stored: Stored): Ref {
  return {
    group: stored.text("group") ?? stored.malformed(),
    kind: stored.needed("kind"),
    namespace: stored.text("namespace") ?? stored.malformed(),
    name: stored.needed("name"),
  };
}

function entryIn(stored: Stored): Entry {
  return {
    ref: refIn(stored),
    plural: stored.needed("plural"),
    uid: stored.text("uid"),
    pending: stored.flag("pending"),
    adopted: stored.flag("adopted"),
    fingerprint: stored.text("fingerprint"),
    declared: stored.optional("declared", isObject),
    completed: stored.text("completed"),
    from: stored.text("from"),
    kept: stored.text("kept"),
    deletion: stored.optional("deletion", (value) => value === "precious" || value === "harmless"),
    rebased: stored.flag("rebased"),
    inherited: stored.flag("inherited"),
    held: stored.text("held"),
    restoring: stored.optional("restoring", isObject),
  };
}

function retiredIn(stored: Stored): Retired {
  return {
    ref: refIn(stored),
    plural: stored.needed("plural"),
    uid: stored.needed("uid"),
    resourceVersion: stored.text("resourceVersion"),
  };
}

/** It decides nothing but what `status` says, so only its outline is checked. */
function waitRuleIn(stored: Stored) {
  const { match, conditions } = stored.fields;
  const isWhole = isObject(match) && isArray(conditions);
  return isWhole
    ? (stored.fields as unknown as NonNullable<AppRecord["waitRules"]>[number])
    : stored.malformed();
}

function revisionIn(stored: Stored): Revision {
  return {
    number: stored.optional("number", isNumber) ?? stored.malformed(),
    run: stored.text("run"),
    action: stored.oneOf("action", ["deploy", "rollback", "undo", "adopt", "forget", "delete"]),
    outcome: stored.oneOf("outcome", ["running", "succeeded", "failed"]),
    startedAt: stored.needed("startedAt"),
    finishedAt: stored.text("finishedAt"),
    by: stored.needed("by"),
    counts: new Stored(stored.fields.counts, "a revision").mapOf(isNumber),
    changes: stored.optional("changes", isTexts) ?? [],
    description: stored.text("description"),
    namespaces: stored.optional("namespaces", isTexts) ?? [],
    manifests: stored.optional("manifests", isTexts),
    restores: stored.optional("restores", isNumber),
    received: stored.flag("received"),
    journal: stored.optional("journal", isTexts),
    fuller: stored.optional("fuller", isTexts),
    forgot: stored.optional("forgot", isTexts),
    undoes: stored.optional("undoes", isNumber),
    incomplete: stored.flag("incomplete"),
    wroteNothing: stored.flag("wroteNothing"),
    ended: stored.flag("ended"),
    chart:
      stored.fields.chart === undefined
        ? undefined
        : chartIn(new Stored(stored.fields.chart, "a revision's chart")),
    deleteHooks: stored.flag("deleteHooks"),
  };
}

function chartIn(stored: Stored): Revision["chart"] {
  const [name = "", version = "", appVersion] = ["name", "version", "appVersion"].map((key) =>
    stored.text(key),
  );
  return { name, version, appVersion, hasValues: stored.flag("hasValues") };
}

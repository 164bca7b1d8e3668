// How a live CRD differs from a stored manifest of it.
import { arrayAt, equalJson, objectAt, type Resource, stringAt } from "@davit/core";

/** The server lets no CRD lose a version that was stored. In an undo, instances may have been written in any. */
export function dropsVersion(stored: Resource, live: Resource, { isUndo }: { isUndo: boolean }): boolean {
  const versionsOf = (crd: Resource) =>
    arrayAt(crd, ["spec", "versions"]).map((one) => stringAt(one, ["name"]));
  const needed = isUndo ? versionsOf(live) : arrayAt(live, ["status", "storedVersions"]);
  return !needed.every((name) => versionsOf(stored).some((kept) => kept === name));
}

/** Whether the live CRD converts its instances through a Service that the stored one does not name. */
export function dropsConverter(stored: Resource, live: Resource): boolean {
  const serviceOf = (crd: Resource, field: string) =>
    stringAt(crd, ["spec", "conversion", "webhook", "clientConfig", "service", field]);
  return (
    serviceOf(live, "name") !== undefined &&
    ["namespace", "name"].some((field) => serviceOf(live, field) !== serviceOf(stored, field))
  );
}

export function differsInSchema(stored: Resource, live: Resource): boolean {
  const schemasOf = (crd: Resource) =>
    arrayAt(crd, ["spec", "versions"]).map((one) => {
      const { name = null, served = null, schema = null } = objectAt(one, []) ?? {};
      return [name, served, schema];
    });
  return !equalJson(schemasOf(stored), schemasOf(live));
}

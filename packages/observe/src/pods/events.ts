import { type Resource, stringAt } from "@davit/core";

/** The old and the new Events API keep it in different fields. */
export function timeOf(event: Resource): string {
  const paths = [
    ["series", "lastObservedTime"],
    ["lastTimestamp"],
    ["eventTime"],
    ["metadata", "creationTimestamp"],
  ];
  return paths.map((path) => stringAt(event, path)).find(Boolean) ?? "";
}

export const messageOf = (event: Resource) => stringAt(event, ["message"]) ?? "";

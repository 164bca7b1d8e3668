import { arrayAt, type Json, numberAt, type Resource, stringAt, valueAt } from "@davit/core";

/** The latest run of a container that has started at least once, and so has a log. */
export interface Run {
  readonly container: string;
  /** How many runs came before it. */
  readonly number: number;
  readonly running: boolean;
}

/** Init containers come first. */
export function containerStatuses(pod: Resource): Json[] {
  return ["initContainerStatuses", "containerStatuses"].flatMap((field) => arrayAt(pod, ["status", field]));
}

export function statusOfContainer(pod: Resource, container: string | undefined): Json | undefined {
  return containerStatuses(pod).find((status) => stringAt(status, ["name"]) === container);
}

export function runsOf(pod: Resource): Run[] {
  return containerStatuses(pod).flatMap((status) => {
    const running = valueAt(status, ["state", "running"]) != null;
    const ended = ["state", "lastState"].some((state) => valueAt(status, [state, "terminated"]) != null);
    const container = stringAt(status, ["name"]) ?? "";
    return running || ended ? [{ container, number: numberAt(status, ["restartCount"]) ?? 0, running }] : [];
  });
}

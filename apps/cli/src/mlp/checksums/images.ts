import { type Resource, stringAt } from "@davit/core";
import { containersOf } from "./sources.ts";

/** `7`, `1.2` and `v1.2.3-rc.1` are versions. `1.2-alpine` is not: a suffix needs all three numbers. */
const VERSION = /^v?\d+(?:\.\d+(?:\.\d+(?:-[\da-zA-Z-]+(?:\.[\da-zA-Z-]+)*)?)?)?$/;

/** Whether a container names its image by neither a version nor a digest, so that its content may have changed. */
export function hasMovingImage(workload: Resource): boolean {
  return containersOf(workload).some((container) => {
    const image = stringAt(container, ["image"]) ?? "";
    return !image.includes("@") && !VERSION.test(/:([^:/]*)$/.exec(image)?.[1] ?? "latest");
  });
}

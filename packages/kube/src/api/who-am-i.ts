import { arrayAt, stringAt, stringifyJson, valueAt } from "@davit/core";
import type { Abortable, UserInfo } from "../cluster.ts";
import { hasStatus } from "../requests/api-error.ts";
import type { Client } from "../requests/client.ts";

const REVIEW = {
  method: "POST",
  // It stores nothing either way, but an audit log should not show a write.
  path: "/apis/authentication.k8s.io/v1/selfsubjectreviews?dryRun=All",
  headers: { "content-type": "application/json" },
  body: stringifyJson({ apiVersion: "authentication.k8s.io/v1", kind: "SelfSubjectReview" }),
} as const;

export async function whoAmI(client: Client, { signal }: Abortable = {}): Promise<UserInfo | undefined> {
  try {
    const { json } = await client.request({ ...REVIEW, signal });
    const user = valueAt(json, ["status", "userInfo"]);
    const username = stringAt(user, ["username"]);
    if (!username) return undefined;
    const groups = arrayAt(user, ["groups"]).filter((group) => typeof group === "string");
    return { username, uid: stringAt(user, ["uid"]), groups };
  } catch (error) {
    if (hasStatus(error, 403, 404)) return undefined;
    throw error;
  }
}

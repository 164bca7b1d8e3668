import { randomBytes } from "node:crypto";
import type { Api } from "./api.ts";
import { until } from "./until.ts";

export interface PolicyRule {
  readonly apiGroups: readonly string[];
  readonly resources: readonly string[];
  readonly verbs: readonly string[];
  readonly resourceNames?: readonly string[];
}

export interface UserOptions {
  readonly namespace: string;
  /** Bound in the namespace only. Defaults to `edit`, unless `rules` are given. */
  readonly clusterRole?: string;
  /** The rules of a Role in the namespace. */
  readonly rules?: readonly PolicyRule[];
}

const RBAC = "rbac.authorization.k8s.io";
const TOKEN_LIFETIME_SECONDS = 86_400;

/** Makes a ServiceAccount and returns its token, once the authorizer knows of its roles. */
export async function createUser(api: Api, options: UserOptions): Promise<string> {
  const { namespace, rules, clusterRole = rules ? undefined : "edit" } = options;
  const name = `test-user-${randomBytes(4).toString("hex")}`;
  const apiVersion = `${RBAC}/v1`;
  await api.create({ apiVersion: "v1", kind: "ServiceAccount", metadata: { name, namespace } });
  const { status } = await api.request<{ status: { token: string } }>(
    "POST",
    `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token`,
    { body: { spec: { expirationSeconds: TOKEN_LIFETIME_SECONDS } } },
  );

  async function bind(kind: string, role: string) {
    const found = await api.get<{ rules?: Partial<PolicyRule>[] }>({
      apiVersion,
      kind,
      metadata: { name: role, namespace },
    });
    if (!found) throw new Error(`There is no ${kind} "${role}".`);
    const binding = `${name}-${kind.toLowerCase()}`;
    await api.create({
      apiVersion,
      kind: "RoleBinding",
      metadata: { name: binding, namespace },
      roleRef: { apiGroup: RBAC, kind, name: role },
      subjects: [{ kind: "ServiceAccount", name, namespace }],
    });
    const rule = found.rules?.find(({ resources }) => resources);
    if (rule) await until(`the RoleBinding ${binding} to take effect`, () => isAllowed(rule));
  }

  async function isAllowed({ apiGroups, resources, verbs, resourceNames }: Partial<PolicyRule>) {
    const [resource, subresource] = resources?.[0]?.split("/") ?? [];
    const attributes = { group: apiGroups?.[0], resource, subresource, verb: verbs?.[0] };
    const spec = {
      user: `system:serviceaccount:${namespace}:${name}`,
      resourceAttributes: { ...attributes, namespace, name: resourceNames?.[0] },
    };
    const review = await api.request<{ status: { allowed: boolean } }>(
      "POST",
      "/apis/authorization.k8s.io/v1/subjectaccessreviews",
      { body: { spec } },
    );
    return review.status.allowed;
  }

  // The Role goes first: a broad ClusterRole would answer the check on its behalf.
  if (rules) {
    await api.create({ apiVersion, kind: "Role", metadata: { name, namespace }, rules });
    await bind("Role", name);
  }
  if (clusterRole) await bind("ClusterRole", clusterRole);
  return status.token;
}

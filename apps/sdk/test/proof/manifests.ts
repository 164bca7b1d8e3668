import { samples } from "@davit/testkit";
import fc from "fast-check";

// Valid manifests of the common kinds, with the fields that the server defaults, copies, merges or keeps.

const { object } = samples;

const oneOf = (...values) =>
  fc.oneof(...values.map((value) => (value instanceof fc.Arbitrary ? value : fc.constant(value))));
/** Each of `optional` is left out half of the time. */
const map = (optional, required = {}) =>
  fc.record(
    Object.fromEntries([
      ...Object.entries(optional).map(([key, values]) => [
        key,
        fc.option(oneOf(...values), { nil: undefined, freq: 2 }),
      ]),
      ...Object.entries(required).map(([key, values]) => [key, oneOf(...values)]),
    ]),
    { noNullPrototype: true },
  );
const some = (...items) =>
  fc.shuffledSubarray(items).chain((chosen) => fc.tuple(...chosen.map((item) => oneOf(item))));
const joined = (...maps) =>
  fc
    .tuple(...maps.map((one) => oneOf(one)))
    .map((parts) => Object.assign({}, ...JSON.parse(JSON.stringify(parts))));
const strings = map({ a: ["1", "2", ""], b: ["1"] });

const probe = joined(
  oneOf(
    { tcpSocket: { port: 80 } },
    { exec: { command: ["true"] } },
    map({}, { httpGet: [map({ path: ["/", "/up"], scheme: ["HTTPS"] }, { port: [80] })] }),
  ),
  map({ periodSeconds: [10, 20] }),
);
const variable = (name) =>
  oneOf(
    { name },
    { name, value: "1" },
    { name, valueFrom: { fieldRef: { fieldPath: "metadata.name" } } },
    { name, valueFrom: { secretKeyRef: { name: "x", key: "k", optional: true } } },
  );
const container = (name) =>
  map(
    {
      imagePullPolicy: ["Always", "IfNotPresent"],
      args: [[], ["a"], ["a", "b"]],
      env: [some(variable("A"), variable("B"), variable("C"))],
      ports: [
        some(map({ name: ["http"], protocol: ["TCP"] }, { containerPort: [80] }), {
          containerPort: 80,
          protocol: "UDP",
        }),
      ],
      resources: [
        map({ limits: [map({ cpu: [1, "2000m"], memory: ["1Gi"] })], requests: [map({ cpu: [0.5] })] }),
      ],
      ...(name === "main" && { livenessProbe: [probe] }),
      securityContext: [map({ runAsUser: [1000], capabilities: [map({ drop: [["ALL"], []] })] })],
    },
    { name: [name], image: ["app", "app:1", "app:latest"] },
  );
const volume = (name) =>
  oneOf(
    { name },
    map({}, { name: [name], emptyDir: [{}, { medium: "Memory" }] }),
    { name, configMap: { name: "x", optional: true } },
    { name, hostPath: { path: "/x" } },
  );
const LABELS = { app: "x" };
const template = (fields) =>
  map(
    {},
    {
      metadata: [map({ annotations: [strings] }, { labels: [joined(strings, LABELS)] })],
      spec: [
        joined(
          oneOf({}, { serviceAccountName: "a" }, { serviceAccountName: "b" }, { serviceAccount: "a" }),
          map(
            {
              initContainers: [some(container("init"))],
              volumes: [some(volume("one"), volume("two"))],
              dnsPolicy: ["Default", "ClusterFirst"],
              hostNetwork: [false],
              securityContext: [map({ fsGroup: [1] })],
              affinity: [{}, { podAffinity: {} }],
              tolerations: [[], [{ operator: "Exists" }]],
              imagePullSecrets: [some({ name: "a" }, { name: "b" })],
              terminationGracePeriodSeconds: [5, 30],
            },
            { containers: [fc.tuple(container("main"))] },
          ),
          fields,
        ),
      ],
    },
  );
/** No pod ever runs. */
const workload = (optional, required) =>
  map(
    { minReadySeconds: [0, 5], revisionHistoryLimit: [3, 10], ...optional },
    {
      selector: [{ matchLabels: LABELS }],
      template: [template({ nodeSelector: { nowhere: "true" } })],
      ...required,
    },
  );
const rolling = (...settings) => map({ type: ["RollingUpdate"], rollingUpdate: settings });
const jobSpec = map(
  { parallelism: [1, 2], completions: [1, 3], backoffLimit: [2], activeDeadlineSeconds: [9999] },
  { suspend: [true], template: [template({ restartPolicy: "Never" })] },
);
const port = (name, number) =>
  map({ targetPort: [8080, "http"], protocol: ["TCP"] }, { name: [name], port: [number, number + 1] });
const exposure = map({ externalTrafficPolicy: ["Local", "Cluster"] }, { type: ["NodePort", "LoadBalancer"] });
const serviceSpec = oneOf(
  { type: "ExternalName", externalName: "example.com" },
  ...[
    map({ type: ["ClusterIP"] }),
    // Without a selector, a change to this crashes the request in Kubernetes 1.34.
    { clusterIP: "None", selector: LABELS },
    exposure,
    map({ allocateLoadBalancerNodePorts: [true] }, { type: ["LoadBalancer"] }),
  ].map((type) =>
    joined(
      type,
      oneOf(
        {},
        { sessionAffinity: "ClientIP" },
        { sessionAffinity: "ClientIP", sessionAffinityConfig: { clientIP: { timeoutSeconds: 9 } } },
      ),
      map(
        {
          selector: [LABELS],
          ipFamilyPolicy: ["SingleStack", "PreferDualStack"],
          internalTrafficPolicy: ["Local"],
        },
        { ports: [some(port("b", 90)).chain((rest) => port("a", 80).map((first) => [first, ...rest]))] },
      ),
    ),
  ),
);
const scaling = map({
  stabilizationWindowSeconds: [0, 60],
  selectPolicy: ["Min"],
  policies: [[{ type: "Pods", value: 1, periodSeconds: 9 }]],
});
const backend = { service: { name: "x", port: { number: 80 } } };

const typed = (properties) => ({ type: "object", properties });
const [text, count] = [{ type: "string" }, { type: "integer" }];
export const WIDGET_SCHEMA = typed({
  auto: typed({ heal: { type: "boolean" }, inner: typed({ depth: count }) }),
  defaulted: typed({ mode: { ...text, default: "fast" }, size: count }),
  labels: { type: "object", additionalProperties: text },
  set: { type: "array", items: text, "x-kubernetes-list-type": "set" },
  items: {
    type: "array",
    items: {
      ...typed({ id: count, weight: { ...count, default: 1 }, tags: typed({ a: text }) }),
      required: ["id"],
    },
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": ["id"],
  },
  free: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
  nullable: { ...text, nullable: true },
});
const item = (id) => map({ weight: [1, 2], tags: [map({ a: ["1"] })] }, { id: [id] });

/** By `APIVERSION KIND`, the fields beside the metadata. */
const kinds = (group) => ({
  "v1 ConfigMap": map({ data: [strings], binaryData: [map({ c: ["YQ=="] })] }),
  "v1 Secret": map({
    type: ["Opaque", "example.com/x"],
    stringData: [strings],
    data: [map({ c: ["YQ=="] })],
  }),
  "v1 ServiceAccount": map({
    automountServiceAccountToken: [false],
    imagePullSecrets: [some({ name: "a" }, { name: "b" })],
    secrets: [some({ name: "a" }, { name: "b" })],
  }),
  "v1 Service": map({}, { spec: [serviceSpec] }),
  "v1 LimitRange": map(
    {},
    {
      spec: [
        map(
          {},
          {
            limits: [
              fc.tuple(
                map({ max: [{ cpu: 4 }, { cpu: 8 }], default: [{ cpu: 3 }] }, { type: ["Container"] }),
              ),
            ],
          },
        ),
      ],
    },
  ),
  "apps/v1 Deployment": map(
    {},
    {
      spec: [
        workload(
          { strategy: [{ type: "Recreate" }, rolling({}, { maxSurge: 2 }, { maxUnavailable: 1 })] },
          { replicas: [0] },
        ),
      ],
    },
  ),
  "apps/v1 StatefulSet": map(
    {},
    {
      spec: [
        workload(
          {
            updateStrategy: [{ type: "OnDelete" }, rolling({}, { partition: 1 })],
            podManagementPolicy: ["OrderedReady", "Parallel"],
            persistentVolumeClaimRetentionPolicy: [map({ whenScaled: ["Retain"] })],
          },
          { replicas: [0] },
        ),
      ],
    },
  ),
  "apps/v1 DaemonSet": map(
    {},
    { spec: [workload({ updateStrategy: [{ type: "OnDelete" }, rolling({}, { maxUnavailable: 2 })] })] },
  ),
  "batch/v1 Job": map({}, { spec: [jobSpec] }),
  "batch/v1 CronJob": map(
    {},
    {
      spec: [
        map(
          { concurrencyPolicy: ["Forbid"], failedJobsHistoryLimit: [5] },
          { schedule: ["0 0 1 1 *"], suspend: [true], jobTemplate: [map({}, { spec: [jobSpec] })] },
        ),
      ],
    },
  ),
  "networking.k8s.io/v1 NetworkPolicy": map(
    {},
    {
      spec: [
        map(
          {
            ingress: [[], [{}]],
            egress: [[], [{ ports: [{ port: 53 }] }]],
            policyTypes: [["Ingress"], ["Ingress", "Egress"]],
          },
          { podSelector: [{}, { matchLabels: LABELS }] },
        ),
      ],
    },
  ),
  "networking.k8s.io/v1 Ingress": map(
    {},
    {
      spec: [
        map(
          {
            ingressClassName: ["a"],
            rules: [[], [{ host: "a.example.com" }]],
            tls: [[{ hosts: ["a.example.com"] }]],
          },
          { defaultBackend: [backend, { service: { name: "x", port: { name: "http" } } }] },
        ),
      ],
    },
  ),
  "policy/v1 PodDisruptionBudget": map(
    {},
    {
      spec: [
        joined(
          oneOf({}, { minAvailable: 1 }, { maxUnavailable: "10%" }),
          map({ selector: [{}, { matchLabels: LABELS }] }),
        ),
      ],
    },
  ),
  "autoscaling/v2 HorizontalPodAutoscaler": map(
    {},
    {
      spec: [
        map(
          {
            minReplicas: [1, 2],
            behavior: [map({ scaleUp: [scaling], scaleDown: [scaling] })],
            metrics: [
              [
                {
                  type: "Resource",
                  resource: { name: "memory", target: { type: "Utilization", averageUtilization: 50 } },
                },
              ],
            ],
          },
          {
            maxReplicas: [5],
            scaleTargetRef: [{ apiVersion: "apps/v1", kind: "Deployment", name: "other" }],
          },
        ),
      ],
    },
  ),
  "rbac.authorization.k8s.io/v1 RoleBinding": map(
    { subjects: [some({ kind: "User", name: "a" }, { kind: "Group", name: "b" })] },
    {
      roleRef: [
        { kind: "ClusterRole", name: "view" },
        { kind: "ClusterRole", name: "edit" },
      ],
    },
  ),
  [`${group}/v1 Widget`]: map({
    spec: [
      map({
        auto: [map({ heal: [true], inner: [map({ depth: [1] })] })],
        defaulted: [map({ mode: ["fast", "slow"], size: [1] })],
        labels: [strings],
        set: [some("a", "b")],
        items: [some(item(1), item(2))],
        free: [map({ a: [1, [], [1], map({ b: [1] })] })],
        nullable: [null, "x"],
      }),
    ],
  }),
});

/** One object of each kind. */
export function anApp(group) {
  const metadata = map({ labels: [strings], annotations: [strings] }, { name: ["x"] });
  const objects = Object.entries(kinds(group)).map(([type, fields]) =>
    fc
      .tuple(metadata, fields)
      .map((parts) => JSON.parse(JSON.stringify(object(...type.split(" "), ...parts)))),
  );
  return fc.tuple(...objects);
}

import fc from "fast-check";

export const resource = (apiVersion, kind, fields = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name: "web", namespace: "shop", ...metadata },
  ...fields,
});

export const configMap = (data, metadata = {}) => resource("v1", "ConfigMap", { data }, metadata);
export const secret = (fields, metadata = {}) => resource("v1", "Secret", fields, metadata);
export const widget = (spec, metadata = {}) => resource("example.com/v1", "Widget", { spec }, metadata);
export const deployment = (container) =>
  resource("apps/v1", "Deployment", {
    spec: { template: { spec: { containers: [{ name: "app", ...container }] } } },
  });

export const env = (values) => Object.entries(values).map(([name, value]) => ({ name, value }));

/** Few keys and few values, so that two draws often share their shape. */
export const smallJson = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("a", "b", "a\nb\n", "***", "*** (after)", 1, 2n ** 62n, true, null),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.array(fc.record({ name: fc.constantFrom("a", "b", "c"), value: tie("value") }), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom("name", "value", "__proto__", "constructor"), tie("value"), { maxKeys: 3 }),
  ),
})).value;

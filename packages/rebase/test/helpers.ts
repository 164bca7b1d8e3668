const everything = { type: "is" };

export const object = (fields = {}) => ({
  apiVersion: "v1",
  kind: "ServiceAccount",
  metadata: { name: "builder", namespace: "staging" },
  ...fields,
});

export const copy = (path, sources = ["live", "desired"]) => ({
  match: everything,
  path,
  type: "copy",
  sources,
});
export const remove = (path) => ({ match: everything, path, type: "remove" });
export const named = (...names) => names.map((name) => ({ name }));

// Loading `yaml` takes 20 ms, and many runs show no diff. Only `require` can put that off in a synchronous function.
let yaml;
let util;
exports.loadYaml = () => (yaml ??= require("yaml"));
exports.loadYamlUtil = () => (util ??= require("yaml/util"));

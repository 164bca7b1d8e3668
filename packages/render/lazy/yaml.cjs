// `require` is the one synchronous way to load a module late that both Node and bundlers understand.
exports.loadYaml = () => require("yaml");

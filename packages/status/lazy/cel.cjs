// Loading these takes 50 ms, and few apps have an expression. Only `require` can put that off in a synchronous function.
exports.loadCel = () => require("@marcbachmann/cel-js").Environment;
exports.loadRe2 = () => require("re2js").RE2JS;

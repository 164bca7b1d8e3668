// Loading `re2js` takes 10 ms, and few rules have a regex. Only `require` can put that off in a synchronous function.
exports.loadRe2 = () => require("re2js").RE2JS;

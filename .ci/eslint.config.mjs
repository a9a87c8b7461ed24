const errors = [
  "eqeqeq", "no-const-assign", "no-dupe-keys", "no-empty", "no-eval", "no-fallthrough", "no-implied-eval",
  "no-redeclare", "no-self-assign", "no-unreachable", "no-unused-vars", "no-var", "prefer-const",
];

// Undefined names are left to the type check, which knows the browser's.
export default [{ rules: Object.fromEntries(errors.map((rule) => [rule, "error"])) }];

// Stands in for `@lezer/common` in the bundle. No command in `keys.ts` uses it, but it does not declare itself
// free of side effects, so the bundler would keep all of it.

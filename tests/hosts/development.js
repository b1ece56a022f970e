// What a bundler would define. Vue keeps its warnings and hot reload only in development.
Object.assign(globalThis, {
  process: { env: { NODE_ENV: 'development' } },
  __VUE_OPTIONS_API__: true,
  __VUE_PROD_DEVTOOLS__: false,
  __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: false,
});

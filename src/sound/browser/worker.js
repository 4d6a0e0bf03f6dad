// See start.rs, which imports wasm-bindgen's module as `glue` before this.
const { Instance } = WebAssembly;
// The glue's start function fills a table and then calls `main`, which must not run here.
WebAssembly.Instance = function (module, imports) {
  const own = Object.assign({}, ...Object.values(imports));
  const __wbindgen_start = () => own.__wbindgen_init_externref_table?.();
  return { exports: { ...new Instance(module, imports).exports, __wbindgen_start } };
};

onmessage = ({ data: module }) => {
  glue.initSync({ module });
  onmessage = ({ data }) => glue.tickframeMix(...data);
  postMessage("ready");
};

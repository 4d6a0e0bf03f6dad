// Starts a second instance of the game. Its `main` takes over the messages in `App::run`.
onmessage = async ({ data: [script, module, assets, link] }) => {
  self.tickframeWorker = true;
  self.tickframeAssets = assets;
  Object.defineProperty(self, "location", { value: new URL(link) });
  // Code that finds no page may quietly do something else than it did on the page.
  for (const name of ["Window", "document"]) {
    Object.defineProperty(self, name, { get: () => postMessage([1, ""]) });
  }
  try {
    await (await import(script)).default({ module_or_path: module });
    postMessage([0, "`main` ended there before `App::run`"]);
  } catch (error) {
    postMessage([0, String(error)]);
  }
};

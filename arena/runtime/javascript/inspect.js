// Ask V8 where a function is written, or where the main thread is now.
"use strict";

// As a line of a stack. Gives nothing on a Node that was built with no inspector.
function whereIs(target) {
  if (!process.features.inspector) return "";
  const session = new (require("node:inspector").Session)();
  const urls = new Map();
  let place = "";
  session.connect();
  session.on("Debugger.scriptParsed", ({ params }) => urls.set(params.scriptId, params.url));
  session.post("Debugger.enable");
  globalThis.arenaTarget = target;
  // Within one thread, each reply comes before `post` returns.
  session.post("Runtime.evaluate", { expression: "arenaTarget" }, (_, { result }) =>
    session.post("Runtime.getProperties", { objectId: result.objectId }, (_, found) => {
      const own = found.internalProperties.find(({ name }) => name === "[[FunctionLocation]]");
      if (own) place = asLine(urls, own.value.value);
    }),
  );
  delete globalThis.arenaTarget;
  session.disconnect();
  return place;
}

// Called from another thread. Gives up on a main thread that is blocked outside JavaScript.
async function mainStack() {
  if (!process.features.inspector) return "";
  const session = new (require("node:inspector").Session)();
  const urls = new Map();
  session.connectToMainThread();
  session.on("Debugger.scriptParsed", ({ params }) => urls.set(params.scriptId, params.url));
  const frames = await new Promise((resolve) => {
    setTimeout(resolve, 2000, []);
    session.once("Debugger.paused", ({ params }) => resolve(params.callFrames));
    session.post("Debugger.enable", () => session.post("Debugger.pause"));
  });
  await new Promise((resolve) => {
    setTimeout(resolve, 2000);
    session.post("Debugger.disable", resolve);
  });
  session.disconnect();
  return frames.map(({ location }) => asLine(urls, location)).join("\n");
}

const asLine = (urls, { scriptId, lineNumber }) => `${urls.get(scriptId)}:${lineNumber + 1}`;

module.exports = { mainStack, whereIs };

// Load a bot's file, as CommonJS or as an ES module, and find its functions.
"use strict";
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { BotMistake } = require("./explain");

async function loadBot(file) {
  const loaded = await loadFile(file);
  const find = (...names) =>
    [loaded, loaded?.default]
      .flatMap((exported) => names.map((name) => exported?.[name]))
      .find((found) => typeof found === "function");
  const bot = {
    act: find("act", "default"),
    actBatch: find("act_batch", "actBatch"),
    gameOver: find("game_over", "gameOver"),
  };
  if (bot.act || bot.actBatch) return bot;
  throw new BotMistake(
    "ERROR",
    `${path.basename(file)} exports no function called act. Write \`function act(view)\`, ` +
      "return one of view.legal, and end the file with `module.exports = { act };`.",
  );
}

async function loadFile(file) {
  // import() knows no suffix in capitals.
  if (!/\.[cm]?js$/.test(file)) return { default: require(file) };
  const url = pathToFileURL(file).href;
  try {
    return await import(url);
  } catch (error) {
    if (error instanceof SyntaxError && /^SyntaxError.*\n +at .*node:internal/.test(error.stack)) {
      error.stack = uncaughtReport(url) ?? error.stack;
    }
    throw error;
  }
}

// Node tells where an ES module's syntax error is only when nothing catches it.
function uncaughtReport(url) {
  const { stderr } = require("node:child_process").spawnSync(
    process.execPath,
    ["--no-warnings", "--input-type=module", "-e", `import ${JSON.stringify(url)}`],
    { encoding: "utf8" },
  );
  return stderr?.match(/^file:[^]*?^SyntaxError.*/m)?.[0];
}

module.exports = { loadBot };

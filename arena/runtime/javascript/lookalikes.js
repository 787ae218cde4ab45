// Find the file that a bot probably meant, when it names one that is not there.
"use strict";
const fs = require("node:fs");
const path = require("node:path");

const NOT_FOUND = ["MODULE_NOT_FOUND", "ERR_MODULE_NOT_FOUND"];
const EXACT = "Here, capital letters matter in names, and folders are separated by / and not by \\.";

function* filesIn(folder) {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) yield* filesIn(path.join(folder, entry.name));
    else yield path.join(folder, entry.name);
  }
}

function missingFileHint(error, folder) {
  // Node gives a missing module's name only as part of a sentence.
  const module = NOT_FOUND.includes(error.code) && String(error.message).match(/'(.+?)'/)?.[1];
  const name = error.code === "ENOENT" ? error.path : module;
  if (typeof name !== "string") return undefined;
  const wanted = path.win32.basename(name).toLowerCase();
  const endings = module ? ["", ".js", ".json"] : [""];
  try {
    for (const file of filesIn(folder)) {
      if (endings.some((end) => path.basename(file).toLowerCase() === wanted + end)) {
        return `Did you mean ${path.relative(process.cwd(), file)}? ${EXACT}`;
      }
    }
  } catch {
    // The bot may have changed its folder.
  }
  return undefined;
}

module.exports = { missingFileHint };

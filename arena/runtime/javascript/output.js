// File what a bot prints under the game and move that it was deciding.
"use strict";
const fs = require("node:fs");

let tag = "";
// The tag of a line that has not ended yet.
let openLine = null;

function setTurn(game, move) {
  tag = game === undefined ? "" : `[game ${game} move ${move}] `;
}

// Unbuffered, so that neither a crash nor a stopped call loses anything.
function write(chunk, ...rest) {
  const text = typeof chunk === "string" ? chunk : Buffer.from(chunk).toString();
  if (text) {
    const start = openLine === null ? tag : openLine === tag ? "" : `\n${tag}`;
    openLine = text.endsWith("\n") ? null : tag;
    let bytes = Buffer.from(start + text.replace(/\n(?!$)/g, `\n${tag}`));
    while (bytes.length) {
      try {
        bytes = bytes.subarray(fs.writeSync(1, bytes));
      } catch (error) {
        if (error.code !== "EAGAIN") throw error;
      }
    }
  }
  rest.find((argument) => typeof argument === "function")?.();
  return true;
}

function install() {
  process.stdout.write = process.stderr.write = write;
}

module.exports = { install, setTurn };

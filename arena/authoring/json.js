// What json.py sends, as a JavaScript bot sees it.
"use strict";

const parse = (bytes) => JSON.parse(bytes.toString());

module.exports = () => ({ view: parse, move: parse, event: parse });

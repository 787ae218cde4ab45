// Kongkang's messages as a JavaScript bot sees them: in the shapes that a Python bot does.
"use strict";

module.exports = (protos) => protos.codec("kongkang", { Hand: ({ cards }) => cards });

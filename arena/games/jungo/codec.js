// Jungo's messages as a JavaScript bot sees them: in the shapes that a Python bot does.
"use strict";

// No event is about no cards, so an empty list stands for hidden ones.
const Kept = ({ seat, cards }) => ({ seat, cards: cards.length ? cards : null });
const Card = (digits) => ({
  values: digits < 10 ? [digits] : [Math.floor(digits / 10), digits % 10],
});

module.exports = (protos) => protos.codec("jungo", { Card, Kept });

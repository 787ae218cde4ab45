// A Jungo bot. Arena calls act() for each decision, and it returns one of view.legal.
//
// console.log(view)   all that you can see; what you print goes to your log
// view.hand           your cards, in an order that never changes; each has .values
// view.table          null, or the combination to beat, with .count and .value
// view.history        every event that you have seen in this game
// view.memory         an object for your own notes (not a global: many games run at once)
// view.random         repeatable random numbers: random(), randint(), choice(), shuffle()

function act(view) {
  const plays = view.legal.filter((move) => move.kind === "play" || move.kind === "jungo_law");
  if (plays.length > 0) {
    // Idea: play more cards at once, but do not break up a group that could win later.
    return view.random.choice(plays);
  }

  if (view.phase === "turn") {
    return view.legal.at(-1); // Nothing beats the table, so draw.
  }

  // We hold a drawn card, or the cards that we beat. The first legal move discards them.
  // Idea: a card is worth keeping beside one that matches it. Look for a move of kind "keep".
  return view.legal[0];
}

module.exports = { act };

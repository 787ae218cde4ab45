// A Kongkang bot. Arena calls act() for each decision, and it returns one of view.legal.
//
// console.log(view)   all that you can see; what you print goes to your log
// view.hand           your cards, lowest first; each has .worth and .special
// view.chain          null, or the play that you may follow, with .card and .starter
// view.history        every event that you have seen in this game
// view.memory         an object for your own notes (not a global: many games run at once)
// view.random         repeatable random numbers: random(), randint(), choice(), shuffle()

function act(view) {
  if (view.phase === "drawn") {
    // Idea: a pair of sixes takes more out of your hand than one ten.
    return view.legal.reduce((best, play) => (play.card.worth > best.card.worth ? play : best));
  }

  // Idea: the fewer cards the others hold (view.hand_sizes), the lower you need to be.
  const total = view.hand.reduce((sum, card) => sum + card.worth, 0);
  if (total <= 10) {
    return view.legal.at(-1); // Declare.
  }

  // Idea: a move of kind "follow" sheds cards and takes bananas.
  return view.legal[0]; // Draw, or declare if the deck is empty.
}

module.exports = { act };

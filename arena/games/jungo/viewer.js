// Draws a Jungo table for the replay viewer. A card is its printed form: "5" or "5/6".
(() => {
  "use strict";
  const { element, counted, name, card, back, gap, hand, hiddenHand, spot, pile } = Arena;

  function face(text, fresh = false) {
    const values = text.split("/");
    const figures = values.map((value) => element("span", `value value-${value}`, value));
    const classes = `${values.length > 1 ? "double" : "single"}${fresh ? " fresh" : ""}`;
    return card(values.join(" or "), classes, figures);
  }

  const happened = ({ events }, kind) => events.some((event) => event.kind === kind);

  // Every seat saw the beaten cards, though only the mover's view holds them.
  function beaten(scene) {
    const before = scene.earlier();
    return happened(scene, "played") ? before.view.table.cards : beaten(before).slice(1);
  }

  function held(scene) {
    if (scene.view.phase === "pick_up") return beaten(scene).map((text) => face(text));
    if (scene.view.phase !== "drawn") return [];
    const own = scene.views[scene.mover];
    return [own ? face(own.holding[0], true) : back()];
  }

  function seat(scene, number) {
    const { view, views, move, mover, options } = scene;
    const size = view.hand_sizes[number];
    const moved = number === mover && !happened(scene, "game_ended");
    const kept = moved && move?.kind === "keep" ? move.position : null;
    const faces = views[number]?.hand.map((text, at) => face(text, at === kept));
    faces?.forEach((node, at) => (node.dataset.position = at));
    const waiting = moved ? held(scene) : [];
    const aside = view.phase === "drawn" ? "drawn" : "beaten";
    return {
      facts: [
        options.wins_needed > 1 && element("b", "", counted(view.wins[number], "win")),
        element("span", "", counted(size, "card")),
      ],
      cards: element(
        "div",
        "holdings",
        faces ? hand(faces) : hiddenHand(size),
        waiting.length > 0 && element("div", "held", hand(waiting), aside),
      ),
    };
  }

  function centre(scene) {
    // In a series, the views are already of the next deal.
    if (winningPlay(scene)) return ending(scene);
    const { table, draw_pile, discards } = scene.view;
    const laid = table?.cards.map((text) => face(text, happened(scene, "played")));
    return [
      pile("Draw", draw_pile),
      table
        ? spot(hand(laid), `${table.count} × ${table.value} by `, name(scene.bots[table.owner]))
        : spot(hand([gap()]), "Nothing to beat"),
      pile("Discards", discards.length, discards.length ? face(discards.at(-1)) : null),
    ];
  }

  // What was played last, if that emptied a hand. Otherwise a game ends at the turn limit.
  function winningPlay(scene) {
    const play = scene.events.find((event) => event.kind === "played");
    const fromHand = play && play.cards.length - play.law;
    return play && happened(scene, "game_ended") && fromHand === scene.earlier().view.hand_sizes[play.seat] ? play : null;
  }

  function ending(scene) {
    const play = winningPlay(scene);
    return play && spot(hand(play.cards.map((text) => face(text, true))), "Winning cards");
  }

  function retell(scene, sentences) {
    if (scene.mover !== null && !sentences.length) return [`{${scene.mover}} adds the next card to its hand.`];
    if (!happened(scene, "game_ended")) return sentences;
    const why = winningPlay(scene)
      ? "Its hand is empty."
      : `That was the last of ${counted(scene.options.max_turns, "turn")}, so the smallest hand wins.`;
    const dealtAgain = scene.view.phase === "over" ? [] : ["The cards are dealt again."];
    return [...sentences.slice(0, -1), why, sentences.at(-1), ...dealtAgain];
  }

  Arena.game = { seat, centre, ending, retell };
})();

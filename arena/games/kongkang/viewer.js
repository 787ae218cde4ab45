// Draws a Kongkang table for the replay viewer. A card is its printed form: "7" or "toll".
(() => {
  "use strict";
  const { element, labelled, icon, counted, name, card, gap, hand, hiddenHand, spot, pile } = Arena;
  const ROUNDS = 3;
  const MOST_BANANAS_DRAWN = 15;
  // Two fruits and their stalk.
  const BANANA = [
    "M18 6C14 10 8 10.5 1.5 8.5l-.5 2C6 16.5 17 16 20 7z",
    "M18.5 6C18 13 12 17.5 4 18.5l.2 2C15 24 25 17 21 6z",
    "M17.5 6.5 19 1.5l3 .7-.6 4.8z",
  ];
  const SPECIALS = {
    snatch: "M20 20v-5a6 6 0 0 0-6-6H4m5-5L4 9l5 5",
    toll: "M12 2v9M8 7l4 4 4-4M3 14h18c0 5-4 7-9 7s-9-2-9-7z",
    peek: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zm10-2.5a2.5 2.5 0 1 0 .01 0z",
    burden: "M7 9h10l3 12H4zm5-6a3 3 0 1 0 .01 0z",
    shed: "M4 6h16M9 6V3h6v3M6 6l1 15h10l1-15M12 10v7",
    skip: "m4 5 7 7-7 7m9-14 7 7-7 7",
  };

  const EFFECTS = {
    snatch: "Snatch takes a banana from the richest other player.",
    toll: "Toll makes every other player pay a banana into the pot.",
    peek: "Peek shows the next player's hand.",
    burden: "Burden makes the next player take a card.",
    shed: "Shed throws away the highest card in the hand.",
    skip: "Skip makes the next player miss a turn.",
  };

  const worth = (text) => (text in SPECIALS ? 10 : Number(text));
  const total = (cards) => cards.reduce((sum, text) => sum + worth(text), 0);
  const signed = (number) => (number > 0 ? `+${number}` : `−${-number}`);
  const banana = () => icon("banana", ...BANANA);
  const find = ({ events }, ...kinds) => events.findLast((event) => kinds.includes(event.kind));

  function face(text, fresh = false) {
    const marks = fresh ? " fresh" : "";
    if (!(text in SPECIALS)) return card(text, `worth-${text}${marks}`, text);
    const parts = [icon("sign", SPECIALS[text]), element("span", "kind", text)];
    return Object.assign(card(text, `special${marks}`, parts), { title: `Worth 10. ${EFFECTS[text]}` });
  }

  // After a declaration the views are already of the next round. Keep showing the one that ended.
  function viewToShow(scene) {
    const at = scene.events.findIndex((event) => event.kind === "showdown");
    if (at < 0) return scene.view;
    const payout = scene.events[at + 1];
    const { bananas, pot } = payout?.kind === "bananas_moved" ? payout : scene.earlier().view;
    return { ...scene.earlier().view, bananas, pot };
  }

  function visibleHand(scene, number) {
    const peek = find(scene, "peeked");
    const peeked = peek?.target === number ? peek.cards : null;
    return find(scene, "showdown")?.hands[number] ?? scene.views[number]?.hand ?? peeked;
  }

  function seat(scene, number) {
    const cards = visibleHand(scene, number);
    const taken = find(scene, "drew", "burdened");
    const fresh = taken?.seat === number ? cards?.lastIndexOf(taken.card) : null;
    const bananas = viewToShow(scene).bananas[number];
    const before = scene.earlier();
    // After a showdown comes the next deal, whose antes are all that has changed.
    const gain = before ? bananas - (scene.events.length ? before.view : viewToShow(before)).bananas[number] : 0;
    return {
      facts: [
        cards && element("span", "", `total ${total(cards)}`),
        gain !== 0 && element("b", gain > 0 ? "gain" : "loss", signed(gain)),
        labelled(element("b", "bananas", banana(), bananas), counted(bananas, "banana")),
      ],
      cards: cards
        ? hand(cards.map((text, at) => face(text, at === fresh)))
        : hiddenHand(scene.view.hand_sizes[number]),
    };
  }

  function chain(scene) {
    if (!scene.view.chain) return spot(hand([gap()]), "No chain");
    let laid = scene;
    while (!find(laid, "played", "followed")) laid = laid.earlier();
    const { card: text, count } = find(laid, "played", "followed");
    const cards = Array.from({ length: count }, () => face(text, laid === scene));
    return spot(hand(cards), "Started by ", name(scene.bots[scene.view.chain.starter]));
  }

  function centre(scene) {
    const { round, deck, pot } = viewToShow(scene);
    const status = element("div", "status", `Round ${round} of ${ROUNDS}`);
    if (find(scene, "showdown")) {
      const winner = name(scene.bots[find(scene, "showdown").winner]);
      return [status, element("div", "showdown", element("b", "", "Showdown"), winner, "takes the pot")];
    }
    const heap = Array.from({ length: Math.min(pot, MOST_BANANAS_DRAWN) }, banana);
    return [status, pile("Deck", deck), chain(scene), spot(element("div", "pot", heap), `Pot ${pot}`)];
  }

  function ending(scene) {
    const winner = name(scene.bots[find(scene, "showdown").winner]);
    return element("div", "showdown", winner, "takes the last pot");
  }

  function showdown(scene, { declarer, winner, hands }) {
    const { bananas, pot, deck } = scene.earlier().view;
    const totals = hands.map(total);
    const declares = `{${declarer}} ${deck ? "declares" : "has to declare, as the deck is empty,"} with a total of ${totals[declarer]}`;
    const takes = `takes the pot of ${pot}`;
    if (winner === declarer) return [`${declares}. Nobody is lower, so it ${takes}.`];
    const lost = bananas[declarer] - viewToShow(scene).bananas[declarer];
    const penalty = lost ? [`For declaring wrongly, {${declarer}} loses half of its bananas: ${lost}.`] : [];
    return [`${declares}, but {${winner}} has ${totals[winner]} and ${takes}.`, ...penalty];
  }

  function winners({ view: { bananas, phase } }) {
    const most = Math.max(...bananas);
    const names = [...bananas.keys()].filter((number) => bananas[number] === most).map((number) => `{${number}}`);
    const wins = names.length > 1 ? "share the win" : "wins the game";
    return phase === "over" ? [`${names.join(" and ")} ${wins} with ${counted(most, "banana")}.`] : [];
  }

  function newRound(scene) {
    const { starter, round } = find(scene, "round_started");
    return [`{${starter}} starts round ${round}.`, `The players pay ${scene.view.pot} into the pot.`];
  }

  // The table shows every total, so the words need only say what changed.
  function retell(scene, sentences) {
    if (find(scene, "showdown")) return [...showdown(scene, find(scene, "showdown")), ...winners(scene)];
    if (find(scene, "round_started")) return newRound(scene);
    const held = scene.earlier().view.bananas;
    return scene.events.flatMap((event, at) => {
      const effect = event.kind === "played" && scene.options.specials === "house" && EFFECTS[event.card];
      if (event.kind !== "bananas_moved") return effect ? [sentences[at], effect] : sentences[at];
      if (scene.events[at + 1]?.kind === "bananas_moved") return [];
      const changes = event.bananas.flatMap((now, number) =>
        now === held[number] ? [] : `{${number}} ${signed(now - held[number])}`,
      );
      return `Bananas: ${changes.join(", ")}.`;
    });
  }

  const afterwards = (scene) => find(scene, "round_started") && ["New hands are dealt.", ...newRound(scene)];
  const inFocus = (scene) => find(scene, "showdown")?.winner;

  Arena.game = { seat, centre, ending, retell, afterwards, inFocus };
})();

// Answer the referee's batches by calling a JavaScript bot.
"use strict";
const { isDeepStrictEqual } = require("node:util");
const { BotMistake, brief, explain, placeIn } = require("./explain");
const { whereIs } = require("./inspect");
const { setTurn } = require("./output");
const { seedGlobal } = require("./random");
const { Views } = require("./view");
const { Watchdog } = require("./watchdog");

class Player {
  constructor(bot, codec, welcome, reseed) {
    this.bot = bot;
    this.act = bot.act ?? this.actThroughBatch;
    this.views = new Views(codec, welcome);
    this.seed = welcome.random_seed;
    this.reseed = reseed;
    this.moveMs = welcome.limits.move_ms;
    this.stopMs = Math.max(1000, 10 * this.moveMs);
    this.watchdog = new Watchdog();
    this.ready = this.watchdog.ready;
  }

  answer(batch) {
    const reserve = batch.reserve_ms / 1000;
    const errors = this.bot.gameOver ? this.tellEndings(batch.endings, reserve) : 0;
    for (const { game } of batch.endings) this.views.forget(game);
    const asked = batch.turns.map((turn) => {
      const legal = this.views.legal(turn);
      return { turn, legal, view: this.views.view(turn, legal, reserve) };
    });
    setTurn();
    const outcomes = this.chooseTogether(asked) ?? this.chooseEach(asked);
    setTurn();
    const answers = outcomes.map((outcome, at) =>
      "error" in outcome
        ? { fault: explain(outcome.error) }
        : this.answerFor(outcome.value, asked[at].legal),
    );
    return { batch: batch.number, answers, ending_errors: errors, unread_params: [...this.views.unread] };
  }

  chooseEach(asked) {
    const { act } = this;
    return this.watchdog.callEach(asked, this.stopMs, ({ turn, view }) => {
      setTurn(turn.game, turn.move);
      if (this.reseed) seedGlobal(this.seed, turn.game, turn.move);
      return act(view);
    });
  }

  // Nothing, if the views are to be asked one by one.
  chooseTogether(asked) {
    if (!this.bot.actBatch || !asked.length) return null;
    const views = asked.map(({ view }) => view);
    const ms = this.stopMs + (views.length - 1) * this.moveMs;
    const [outcome] = this.watchdog.callEach([views], ms, this.callBatch);
    if ("value" in outcome) return outcome.value.map((value) => ({ value }));
    if (outcome.stopped) return views.map(() => outcome);
    // Asking singly finds the games at fault, and spares the rest.
    this.act = this.actThroughBatch;
    return null;
  }

  callBatch = (views) => {
    const { actBatch } = this.bot;
    const moves = actBatch(views.slice());
    if (Array.isArray(moves) && moves.length === views.length) return Array.from(moves);
    throw new BotMistake(
      "ILLEGAL",
      `act_batch() returned ${brief(moves)}. Return an array with one move for each view.`,
    );
  };

  actThroughBatch = (view) => this.callBatch([view])[0];

  // Returns the number of calls that failed.
  tellEndings(endings, reserve) {
    const { gameOver } = this.bot;
    const outcomes = this.watchdog.callEach(endings, this.stopMs, (ending) => {
      const { places, points, reason } = ending;
      setTurn(ending.game, 0);
      gameOver(this.views.view(ending, [], reserve), { places, points, reason });
    });
    outcomes.forEach((outcome, at) => {
      setTurn(endings[at].game, 0);
      // The game has its result already, so this costs nothing.
      if ("error" in outcome) console.error(`game_over() failed: ${explain(outcome.error).text}`);
    });
    return outcomes.filter((outcome) => "error" in outcome).length;
  }

  answerFor(choice, legal) {
    let move = legal.indexOf(choice);
    if (move < 0) move = legal.findIndex((each) => isDeepStrictEqual(each, choice));
    if (move >= 0) return { move };
    this.place ??= placeIn(whereIs(this.bot.actBatch ?? this.bot.act));
    const shown = legal.slice(0, 6).map(brief).join(", ") + (legal.length > 6 ? ", ..." : "");
    const what =
      choice instanceof Promise
        ? "a promise. Remove `async`, and return one of view.legal."
        : `${brief(choice)}. Return one of view.legal, here: ${shown}`;
    const text = `${this.place}${this.bot.actBatch ? "act_batch" : "act"}() returned ${what}`;
    return { fault: explain(new BotMistake("ILLEGAL", text)) };
  }
}

module.exports = { Player };

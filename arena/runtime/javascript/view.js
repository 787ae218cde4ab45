// What a JavaScript bot is given for each decision.
"use strict";
const { makeRandom } = require("./random");

const CACHE_SIZE = 8192;

function frozen(value) {
  if (value && typeof value === "object") Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

// The same few thousand moves and events come up again and again, so games share them.
function remembering(decode) {
  const known = new Map();
  return (bytes) => {
    const key = bytes.toString("latin1");
    if (!known.has(key)) {
      if (known.size === CACHE_SIZE) known.clear();
      known.set(key, frozen(decode(bytes)));
    }
    return known.get(key);
  };
}

function settings(values) {
  const read = (one) => (one.value === "number" ? Number(one.number.toString()) : one[one.value]);
  const names = Object.keys(values).sort();
  return Object.freeze(Object.fromEntries(names.map((name) => [name, read(values[name])])));
}

// Takes each name out of `unread` when the bot reads it. Going through them all reads them all.
function watched(params, unread) {
  if (!unread.size) return params;
  const noting = (trap) => (target, name) => (unread.delete(name), trap(target, name));
  return new Proxy(params, { get: noting(Reflect.get), has: noting(Reflect.has) });
}

// Keeps what lasts from one decision to the next, for each game of a match.
class Views {
  #seats = new Map();

  constructor(codec, welcome) {
    this.codec = { ...codec, move: remembering(codec.move), event: remembering(codec.event) };
    this.seed = welcome.random_seed;
    this.unread = new Set(Object.keys(welcome.params));
    this.shared = {
      options: settings(welcome.options),
      params: watched(settings(welcome.params), this.unread),
      time_per_move: welcome.limits.move_ms / 1000,
    };
  }

  legal(turn) {
    return turn.legal.map(this.codec.move);
  }

  // Once for each turn or ending.
  view(turn, legal, reserveSeconds) {
    if (!this.#seats.has(turn.game)) {
      const random = makeRandom(this.seed, turn.game);
      this.#seats.set(turn.game, { memory: {}, events: [], random });
    }
    const { memory, events, random } = this.#seats.get(turn.game);
    events.push(...turn.events.map(this.codec.event).filter(Boolean));
    const view = Object.assign(this.codec.view(turn.view), this.shared);
    // Copies, so that a bot may sort them.
    view.legal = legal.slice();
    view.history = events.slice();
    view.time_reserve = reserveSeconds;
    view.random = random;
    // Replacing it would silently lose what was put there.
    return Object.defineProperty(view, "memory", {
      enumerable: true,
      get: () => memory,
      set: refuseNewMemory,
    });
  }

  forget(game) {
    this.#seats.delete(game);
  }
}

function refuseNewMemory(memory) {
  if (memory !== this.memory) {
    throw new TypeError("view.memory cannot be replaced. Write view.memory.name = value.");
  }
}

module.exports = { Views };

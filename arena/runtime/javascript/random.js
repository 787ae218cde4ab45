// Random numbers that are the same whenever a run is repeated. JavaScript's own cannot be seeded.
"use strict";
const { createHash } = require("node:crypto");

// The generator sfc32, started from a hash of the seed and a label.
function generator(seed, ...label) {
  const digest = createHash("sha256").update(seed).update(label.join("/")).digest();
  const state = Int32Array.from([0, 4, 8, 12], (at) => digest.readInt32LE(at));
  return () => {
    const sum = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + sum;
    return (sum >>> 0) / 2 ** 32;
  };
}

// With the names of Python's random.Random.
function makeRandom(seed, ...label) {
  const random = generator(seed, ...label);
  const randint = (low, high) => low + Math.floor(random() * (high - low + 1));
  return {
    random,
    randint,
    choice(items) {
      if (!items.length) throw new RangeError("Cannot choose from an empty array.");
      return items[randint(0, items.length - 1)];
    },
    shuffle(items) {
      for (let last = items.length - 1; last > 0; last--) {
        const chosen = randint(0, last);
        [items[last], items[chosen]] = [items[chosen], items[last]];
      }
      return items;
    },
  };
}

let next;

function seedGlobal(seed, ...label) {
  // One function throughout, since a bot may keep a reference to it.
  if (!next) Math.random = () => next();
  next = generator(seed, "global", ...label);
}

module.exports = { makeRandom, seedGlobal };

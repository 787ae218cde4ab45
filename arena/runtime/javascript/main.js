// A JavaScript bot's process: `node main.js PROTO_FOLDER CODEC FILE [--reseed]`.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const grpc = require("@grpc/grpc-js");
const { explain } = require("./explain");
const { loadBot } = require("./load");
const output = require("./output");
const { Player } = require("./player");
const { seedGlobal } = require("./random");
const { Protos } = require("./protos");

const [protoFolder, codecFile, entry, flag] = process.argv.slice(2);
const protos = new Protos(protoFolder);
const main = path.resolve(entry);
// See arena/kit/start.py.
const PLAN = ".arena-start.json";
if (fs.existsSync(PLAN) && JSON.parse(fs.readFileSync(PLAN)).beside_entry) {
  process.chdir(path.dirname(main));
}

function dial() {
  const referee = protos.load("referee");
  const [BotMessage, RefereeMessage] = ["BotMessage", "RefereeMessage"].map(referee);
  const client = new grpc.Client(process.env.ARENA_ADDRESS, grpc.credentials.createInsecure(), {
    "grpc.max_receive_message_length": -1,
    "grpc.enable_http_proxy": 0,
    "grpc.enable_retries": 0,
    "grpc.enable_channelz": 0,
    "grpc.default_authority": "localhost",
  });
  const metadata = new grpc.Metadata();
  metadata.set("arena-token", process.env.ARENA_TOKEN);
  return client.makeBidiStreamRequest(
    "/arena.protocol.v1.Referee/Play",
    (message) => BotMessage.encode(BotMessage.fromObject(message)).finish(),
    (bytes) => RefereeMessage.decode(bytes),
    metadata,
  );
}

async function play() {
  const codec = require(codecFile)(protos);
  const stream = dial();
  let player;
  for await (const { welcome, batch } of stream) {
    if (batch) stream.write({ answers: player.answer(batch) });
    if (!welcome) continue;
    try {
      seedGlobal(welcome.random_seed);
      player = new Player(await loadBot(main), codec, welcome, flag === "--reseed");
      await player.ready;
      stream.write({ ready: {} });
    } catch (error) {
      stream.write({ failed: explain(error) });
    }
  }
}

output.install();
// A promise that a bot dropped must not cost it every game.
process.on("unhandledRejection", (error) => console.error(explain(error).text));
// Timers that the bot left running must not keep its process alive.
play().then(
  () => process.exit(0),
  (error) => {
    console.error(explain(error).text);
    process.exit(1);
  },
);

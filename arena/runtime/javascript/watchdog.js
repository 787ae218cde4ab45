// Stop one call of a bot's that runs for too long, and leave its other games alone.
//
// The timeout of `vm` goes by the wall clock, so a busy host would lose a bot its game. Instead a
// second thread watches the CPU time, and sends the SIGINT that `vm` also breaks on.
"use strict";
const { once } = require("node:events");
const vm = require("node:vm");
const threads = require("node:worker_threads");
const { BotMistake, placeIn } = require("./explain");
const { mainStack } = require("./inspect");

const TICK_MS = 50;
// The cells that the two threads share. CALL holds the number of the call in progress, if any.
const [CALL, LIMIT_MS] = [0, 1];
const [IDLE, STOPPING] = [0, -1];

class Watchdog {
  #cells = new Int32Array(new SharedArrayBuffer(8));
  #calls = 0;
  #script = new vm.Script("run()", { filename: __filename });
  #context = vm.createContext({});
  #stacks;

  constructor() {
    // There the signal would end the process, so the referee's clock is the only stop.
    if (process.platform === "win32") return;
    const { port1, port2 } = new threads.MessageChannel();
    const workerData = { cells: this.#cells, stacks: port2 };
    const worker = new threads.Worker(__filename, { workerData, transferList: [port2] });
    this.#stacks = port1;
    // So that its start is paid for by the bot's start, and not by a move.
    this.ready = once(worker, "message");
  }

  // For each item, `{value}` or `{error}`. All share one entry into `vm`, which is slow.
  callEach(items, limitMs, call) {
    const outcomes = [];
    this.#cells[LIMIT_MS] = Math.min(limitMs, 2 ** 31 - 1);
    this.#context.run = () => {
      for (const item of items.slice(outcomes.length)) outcomes.push(this.#call(call, item));
    };
    while (outcomes.length < items.length) {
      try {
        this.#script.runInContext(this.#context, { breakOnSigint: true });
      } catch (error) {
        if (error.code !== "ERR_SCRIPT_EXECUTION_INTERRUPTED") throw error;
        Atomics.store(this.#cells, CALL, IDLE);
        outcomes.push({ error: this.#whyStopped(limitMs), stopped: true });
      }
    }
    return outcomes;
  }

  #call(call, item) {
    const number = ++this.#calls;
    let outcome;
    Atomics.store(this.#cells, CALL, number);
    try {
      outcome = { value: call(item) };
    } catch (error) {
      outcome = { error };
    }
    // If the signal is on its way, it must not land in the next call.
    if (Atomics.compareExchange(this.#cells, CALL, number, IDLE) === STOPPING) for (;;);
    return outcome;
  }

  #whyStopped(limitMs) {
    const stack = threads.receiveMessageOnPort(this.#stacks)?.message ?? "";
    return new BotMistake(
      "TIMEOUT",
      `${placeIn(stack)}stopped after ${limitMs / 1000} s of CPU time on one move. ` +
        "Look for an infinite loop, and use less time than view.time_per_move.",
    );
  }
}

function watch({ cells, stacks }) {
  let watched, startedMs;
  setInterval(async () => {
    const call = Atomics.load(cells, CALL);
    if (call === IDLE || call === STOPPING) return;
    const { user, system } = process.cpuUsage();
    const nowMs = (user + system) / 1000;
    if (call !== watched) [watched, startedMs] = [call, nowMs];
    if (nowMs - startedMs <= cells[LIMIT_MS]) return;
    if (Atomics.compareExchange(cells, CALL, call, STOPPING) !== call) return;
    stacks.postMessage(await mainStack());
    process.kill(process.pid, "SIGINT");
  }, TICK_MS);
  threads.parentPort.postMessage("watching");
}

if (require.main === module) watch(threads.workerData);

module.exports = { Watchdog };

// The author's main.js, as QuickJS loads and calls it.
// A reply is the bot's JSON. A failure is "!" and then JSON with a verdict, a detail and a traceback.

(() => {
  const { print } = globalThis;
  const { stringify } = JSON;
  let choose;
  let reply = null;

  const failure = (verdict, detail, traceback = "") =>
    `!${stringify({ verdict, detail: detail.slice(0, 1000), traceback: traceback.slice(0, 4000) })}`;

  class Refusal extends Error {}
  const refuse = (reason) => () => {
    throw new Refusal(reason);
  };

  function explain(error) {
    // QuickJS throws null when it has no memory left even for an error.
    if (error === null || error?.message === "out of memory") {
      return failure("out_of_memory", "The bot ran out of memory.");
    }
    if (!(error instanceof Error)) return failure("crashed", `The bot threw ${show(error)}.`);
    const frames = `${error.stack}`.split("\n").filter((line) => line && !line.includes("eval_script"));
    const place = frames.join("\n").match(/(?:\(|at )([^()\n]+):(\d+):\d+/);
    const where = place ? ` at line ${place[2]} of ${place[1]}` : "";
    const traceback = [`${error.name}: ${error.message}`.slice(0, 2000), ...frames, ""].join("\n");
    if (error instanceof Refusal) return failure("blocked", `${error.message} It tried${where}.`, traceback);
    return failure("crashed", `The bot threw ${error.name}${where}: ${error.message}`, traceback);
  }

  function show(value) {
    if (value instanceof Error) return `${value}\n${value.stack}`;
    if (typeof value !== "object") return String(value);
    const plain = (_, each) => (each instanceof Map || each instanceof Set ? [...each] : each);
    try {
      return stringify(value, plain);
    } catch {
      return Object.prototype.toString.call(value); // It contains itself, or a BigInt.
    }
  }

  function log(...values) {
    if (typeof values[0] === "string" && values.length > 1) {
      const fill = (mark) => (values.length ? show(values.shift()) : mark);
      values.unshift(values.shift().replace(/%[sdifoOj]/g, fill));
    }
    print(`${values.map(show).join(" ").toWellFormed()}\n`);
  }

  function answer(chosen) {
    if (chosen === undefined || chosen instanceof Set) {
      const what = chosen ? "a Set" : "undefined";
      return failure("garbled", `choose() must return a list of strings, such as ["KS"], not ${what}.`);
    }
    const isReply = typeof chosen === "object" && chosen !== null && !Array.isArray(chosen);
    return stringify(isReply ? chosen : { choice: chosen });
  }

  // The host runs the pending jobs when it is given null, and then calls `settled`.
  function later(promise, finish) {
    reply = null;
    promise.then(finish).catch(explain).then((text) => (reply = text));
    return null;
  }

  // QuickJS seeds its own generator from the clock, which is the same in every match. This one is sfc32.
  let a, b, c, count;
  Math.random = () => {
    const result = (a + b + count) | 0;
    count = (count + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + result) | 0;
    return (result >>> 0) / 4294967296;
  };

  const printers = ["log", "info", "debug", "warn", "error", "trace", "dir", "table"];
  const commonJs = { exports: {} };
  const noSleep = refuse("A bot cannot sleep in the sandbox.");
  Object.assign(globalThis, {
    print: log,
    console: {
      ...Object.fromEntries(printers.map((name) => [name, log])),
      assert: (holds, ...values) => holds || log("Assertion failed", ...values),
    },
    module: commonJs,
    exports: commonJs.exports,
    require: refuse("The sandbox has no require(). Use import, for your own modules and JSON."),
    fetch: refuse("The sandbox has no network."),
    setTimeout: noSleep,
    setInterval: noSleep,
  });

  function findChoose(main, loaded) {
    const exported = [loaded, loaded.default, commonJs.exports];
    const candidates = exported.flatMap((each) => [each?.choose?.bind?.(each), each]);
    choose = candidates.find((each) => typeof each === "function");
    return choose ? "" : failure("crashed", `${main} must export a function choose(observation).`);
  }

  return {
    load([main, seed]) {
      [a, b, c, count] = new Int32Array(new Uint8Array(seed).buffer);
      return later(import(`/${main}`), (loaded) => findChoose(main, loaded));
    },
    choose(observation) {
      try {
        const chosen = choose(observation);
        return chosen instanceof Promise ? later(chosen, answer) : answer(chosen);
      } catch (error) {
        return explain(error);
      }
    },
    settled: () => reply ?? failure("crashed", "The bot awaited a promise that never settles."),
  };
})();

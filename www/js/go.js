// Starts a Go program and reads its answers.

/** @typedef {Record<string, (...args: any[]) => any>} Exports */

/**
 * @param {WebAssembly.Module} module
 * @param {object} host the functions that the program calls
 * @param {(reason: string) => void} ended called if the program stops
 * @returns {Promise<Exports>} the functions that it offers
 */
export async function startGo(module, host, ended) {
  const go = new Go();
  const instance = await WebAssembly.instantiate(module, go.importObject);
  return new Promise((started, reject) => {
    const reason = "the program ran out of memory or met an internal error";
    globalThis.stagelightHost = { ...host, started };
    go.run(instance).then(() => {
      Object.assign(go, { _resume() {}, _scheduledTimeouts: new Map() }); // Its timers and listeners would throw.
      reject(new Error(reason));
      ended(reason);
    }, reject);
  });
}

/**
 * @param {string} answer as written by bridge.Answer
 * @returns {any} its value
 */
export function unwrap(answer) {
  const { value, error } = JSON.parse(answer);
  if (error) throw new Error(error);
  return value;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

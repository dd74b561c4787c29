// The worker that answers questions about one document, one at a time.

import * as workers from "./workers.js";

export class Server {
  /** The share done of a query that takes a while. @type {number | undefined} */
  #share;
  /** What is left of a job that goes on between other queries. @type {import("./protocol.js").More | undefined} */
  #more;
  /** @type {Promise<unknown> | undefined} */
  #finishing;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #stop = new AbortController();
  #crashed = false;

  /**
   * @param {Worker} worker
   * @param {AbortSignal} closed ends it
   * @param {{ blobs: Uint8Array[], progressed(): void, crashed(reason: string): void }} owner
   */
  constructor(worker, closed, owner) {
    this.worker = worker;
    this.closed = closed;
    this.owner = owner;
    closed.addEventListener("abort", () => worker.terminate());
  }

  get progress() {
    return this.#share ?? this.#more?.share;
  }

  /**
   * @template T
   * @param {() => import("./protocol.js").Query} make is called when the query's turn comes
   * @param {(answer: import("./protocol.js").Answer, batches: import("./protocol.js").Batch[]) => Promise<T>} use is called before the next turn
   * @returns {Promise<T>}
   */
  query(make, use) {
    const stop = this.#stop.signal;
    const turn = async () => {
      /** @type {import("./protocol.js").Batch[]} */
      const batches = [];
      const progress = (/** @type {number | undefined} */ share) => {
        this.#share = share;
        this.owner.progressed();
      };
      try {
        stop.throwIfAborted();
        const { lend, ...query } = make();
        const blobs = (/** @type {boolean} */ other) => (other ? (lend?.blobs ?? []) : this.owner.blobs);
        const listener = { batch: batches.push.bind(batches), progress, blobs, stop, abandon: this.closed };
        return await use(await workers.run(this.worker, { type: "query", query }, listener), batches);
      } catch (error) {
        if (error instanceof workers.Crash && !this.#crashed) this.owner.crashed(error.message);
        this.#crashed ||= error instanceof workers.Crash;
        throw stop.aborted ? stop.reason : error;
      } finally {
        progress(undefined);
      }
    };
    const answered = this.#queue.then(turn);
    this.#queue = answered.catch(() => {});
    return answered;
  }

  /**
   * Takes the steps that a partial answer has left, unless that is being done.
   * @param {import("./protocol.js").More} more
   * @param {(q: import("./protocol.js").Query) => Promise<import("./protocol.js").Answer>} ask
   */
  async finish(more, ask) {
    const { signal } = this.#stop;
    const steps = async () => {
      this.#more = more;
      while (this.#more && !signal.aborted) this.#more = (await ask({ name: this.#more.query, partial: true })).more;
    };
    this.#finishing ??= steps().finally(() => {
      this.#finishing = this.#more = undefined;
      this.owner.progressed();
    });
    await this.#finishing;
  }

  /** Has the worker build its index now, unseen, so that the first question need not wait for that. */
  prepare() {
    const listener = { batch() {}, progress() {}, blobs: () => this.owner.blobs, stop: this.#stop.signal, abandon: this.closed };
    const turn = () => workers.run(this.worker, { type: "query", query: { name: "prepare" } }, listener);
    this.#queue = this.#queue.then(turn).catch(() => {});
  }

  /** Stops the query in hand, and those that wait. */
  cancel() {
    this.#stop.abort(new DOMException("The query was cancelled.", "AbortError"));
    this.#stop = new AbortController();
  }

  async settled() {
    for (let seen; seen !== this.#queue; await Promise.allSettled([seen, this.#finishing])) seen = this.#queue;
  }
}

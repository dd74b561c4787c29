// The page owns the blobs. A worker that needs them back borrows copies, a run of neighbours at a time.

const LOAN_BYTES = 1 << 16;
const LONG_LOAN_BYTES = 1 << 21;
/** A pass over the rows looks back for producers, which must not cost it the run that it is reading. */
const RUNS_KEPT = 4;

/** @typedef {{ first: number, inOrder: boolean }} Request */
/** @typedef {{ bytes: Uint8Array<ArrayBuffer>, sizes: number[] }} Loan blobs end to end, so that they can be transferred */
/** @typedef {{ first: number, blobs: Uint8Array[] }} Run */

/**
 * @param {Uint8Array[]} all
 * @param {Request} request a worker that reads in order gets a long run
 * @returns {Loan}
 */
export function lend(all, { first, inOrder }) {
  const sizes = [];
  let size = 0;
  for (let id = first; id < all.length && size < (inOrder ? LONG_LOAN_BYTES : LOAN_BYTES); id++) {
    sizes.push(all[id].length);
    size += all[id].length;
  }
  const bytes = new Uint8Array(size);
  for (let i = 0, at = 0; i < sizes.length; at += sizes[i++]) bytes.set(all[first + i], at);
  return { bytes, sizes };
}

export class Borrower {
  /** The latest used first. @type {Run[]} */
  #runs = [];
  /** The run after the one being read in order, which the page copies meanwhile. @type {Promise<Run> | undefined} */
  #ahead;

  /** @param {(request: Request) => Promise<Loan>} ask */
  constructor(ask) {
    this.ask = ask;
  }

  /** @param {number} id */
  get(id) {
    const runs = this.#runs;
    const index = runs.findIndex((run) => run.blobs[id - run.first]);
    if (index > 0) runs.unshift(...runs.splice(index, 1));
    return index >= 0 ? runs[0].blobs[id - runs[0].first] : this.#fetch(id);
  }

  /** @param {number} id */
  async #fetch(id) {
    const inOrder = this.#runs.some((run) => Math.abs(id - run.first - run.blobs.length) < 4);
    let run = inOrder ? await this.#ahead : undefined;
    if (!run?.blobs[id - run.first]) run = await this.#borrow({ first: id, inOrder });
    if (inOrder) this.#ahead = this.#borrow({ first: run.first + run.blobs.length, inOrder });
    this.#runs = [run, ...this.#runs.slice(0, RUNS_KEPT - 1)];
    return run.blobs[id - run.first];
  }

  /** @param {Request} request */
  async #borrow(request) {
    const { bytes, sizes } = await this.ask(request);
    let at = 0;
    const blobs = sizes.map((size) => {
      at += size;
      return bytes.subarray(at - size, at);
    });
    return { first: request.first, blobs };
  }
}

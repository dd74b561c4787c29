// A stream of bytes from one worker to another. A few buffers go round and round:
// that bounds how far the writer runs ahead, and fresh memory is slow to touch.

const BUFFERS = 6;
const BUFFER_SIZE = 1 << 20;

/** @typedef {Uint8Array<ArrayBuffer>} Block */

/** @template T */
class Inbox {
  /** @type {T[]} */
  items = [];
  #arrived = () => {};

  /** @param {MessagePort} port */
  constructor(port) {
    port.onmessage = ({ data }) => this.put(data);
  }

  /** @param {T} item */
  put(item) {
    this.items.push(item);
    this.#arrived();
  }

  async take() {
    if (this.items.length === 0) {
      await new Promise((resolve) => {
        this.#arrived = () => resolve(undefined);
      });
    }
    return /** @type {T} */ (this.items.shift());
  }
}

export class PipeWriter {
  #made = 0;

  /** @param {MessagePort} port */
  constructor(port) {
    this.port = port;
    /** Spent buffers, or null once the reader has closed the pipe. @type {Inbox<ArrayBuffer | null>} */
    this.free = new Inbox(port);
  }

  /** @returns {Promise<Block>} a buffer to fill */
  async claim() {
    if (this.free.items.length === 0 && this.#made++ < BUFFERS) return new Uint8Array(BUFFER_SIZE);
    const buffer = await this.free.take();
    if (buffer) return new Uint8Array(buffer);
    this.free.put(null);
    throw new Error("the pipe is closed");
  }

  /** @param {Block} block the filled part of a claimed buffer */
  send(block) {
    this.port.postMessage(block, [block.buffer]);
  }

  /** @param {string} reason why the stream ends; empty if it is whole */
  end(reason) {
    this.port.postMessage(reason);
  }
}

export class PipeReader {
  /** @type {Block | undefined} */
  #last;

  /** @param {MessagePort} port */
  constructor(port) {
    this.port = port;
    /** @type {Inbox<Block | string>} */
    this.full = new Inbox(port);
  }

  /** @returns {Promise<Block | null>} a block that is valid until the next call, or null at the end */
  next = async () => {
    if (this.#last) this.port.postMessage(this.#last.buffer, [this.#last.buffer]);
    const item = await this.full.take();
    this.#last = typeof item === "string" ? undefined : item;
    if (item && typeof item === "string") throw new Error(item);
    return this.#last ?? null;
  };

  close() {
    this.port.postMessage(null);
    this.port.close();
  }

  /** @param {string} reason ends the stream after the few blocks that have arrived */
  abort(reason) {
    this.full.put(reason);
  }
}

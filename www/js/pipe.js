// A stream of bytes from one worker to another, with a bound on how far the writer runs ahead.

const WINDOW = 8 << 20;

/** @typedef {Uint8Array<ArrayBuffer>} Block */

export class PipeWriter {
  #unread = 0;
  #resume = () => {};

  /** @param {MessagePort} port */
  constructor(port) {
    this.port = port;
    port.onmessage = ({ data: size }) => {
      this.#unread -= size;
      if (this.#unread < WINDOW) this.#resume();
    };
  }

  /** @param {Block} block is given away */
  write = async (block) => {
    this.#unread += block.length;
    this.port.postMessage(block, [block.buffer]);
    if (this.#unread >= WINDOW) {
      await new Promise((resolve) => {
        this.#resume = () => resolve(undefined);
      });
    }
  };

  /** @param {string} reason why the stream ends; empty if it is whole */
  end(reason) {
    this.port.postMessage(reason);
  }
}

export class PipeReader {
  /** Blocks, then the reason for the end. @type {(Block | string)[]} */
  #queue = [];
  /** @type {Block | undefined} */
  #last;
  #arrived = () => {};

  /** @param {MessagePort} port */
  constructor(port) {
    this.port = port;
    port.onmessage = ({ data }) => {
      this.#queue.push(data);
      this.#arrived();
    };
  }

  /** @returns {Promise<Block | null>} a block that is valid until the next call */
  next = async () => {
    // Left to the garbage collector, spent blocks pile up by the hundred megabytes.
    this.#last?.buffer.transfer(0);
    this.#last = undefined;
    if (this.#queue.length === 0) {
      await new Promise((resolve) => {
        this.#arrived = () => resolve(undefined);
      });
    }
    const item = this.#queue[0];
    if (item === "") return null;
    if (typeof item === "string") throw new Error(item);
    this.#queue.shift();
    this.port.postMessage(item.length);
    this.#last = item;
    return item;
  };

  /** @param {string} reason */
  abort(reason) {
    this.#queue.unshift(reason);
    this.#arrived();
  }
}

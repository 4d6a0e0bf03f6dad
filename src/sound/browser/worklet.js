// See worklet.rs. Lengths are in frames.
const BLOCK = 256;
const MARGIN = 0.012 * sampleRate;
const LONGEST = 0.4 * sampleRate;
// The queue is shortened once it has had more than its margin for this long.
const WINDOW = 2 * sampleRate;

registerProcessor("tickframe", class extends AudioWorkletProcessor {
  isAwake = false;

  constructor() {
    super();
    this.port.onmessage = ({ data: [mixer, baseLatency] }) => {
      this.mixer = mixer;
      this.wanted = baseLatency * sampleRate + 2 * MARGIN;
      mixer.onmessage = ({ data }) => this.receive(data);
    };
  }

  receive(message) {
    if (message?.length) {
      this.blocks.push(message);
      this.asked = Math.max(this.asked - BLOCK, 0);
      return;
    }
    this.isAwake = message;
    // Silence comes first, so that the first sound is as late as the next.
    this.blocks = Array(Math.ceil(this.wanted / BLOCK)).fill(new Float32Array(2 * BLOCK));
    this.read = this.asked = this.least = this.windowEnd = 0;
  }

  process(_, [[left, right]]) {
    if (!this.isAwake) return this.isAwake !== null;
    for (let frame = 0; frame < left.length && this.blocks.length > 0; frame++) {
      left[frame] = this.blocks[0][2 * this.read];
      right[frame] = this.blocks[0][2 * this.read + 1];
      this.read = (this.read + 1) % BLOCK;
      if (this.read === 0) this.blocks.shift();
    }
    const queued = this.blocks.length * BLOCK - this.read;
    this.adapt(queued, left.length);
    for (; queued + this.asked < this.wanted; this.asked += BLOCK) {
      this.mixer.postMessage((queued + this.asked) / sampleRate);
    }
    return true;
  }

  adapt(queued, played) {
    if (queued < MARGIN) this.wanted = Math.min(this.wanted + played, LONGEST);
    this.least = Math.min(this.least, queued);
    if (currentFrame < this.windowEnd) return;
    this.wanted -= Math.max(this.least - MARGIN, 0) / 4;
    this.least = this.wanted;
    this.windowEnd = currentFrame + WINDOW;
  }
});

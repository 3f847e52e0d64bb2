// The sieve's shader on a GPU. kernels/sieve/shader.py says what its buffers hold.

class NoWebGpu extends Error {}

const secondsNow = () => performance.now() / 1000;
const within = (least, number, greatest) => Math.min(Math.max(number, least), greatest);

/** Put some rows of one length end to end, in an array of this kind. */
function joined(rows, Kind) {
  const all = new Kind(rows.length * rows[0].length);
  rows.forEach((row, nth) => all.set(row, nth * row.length));
  return all;
}

class Sifter {
  /** Take the fastest adapter, until the signal says to stop. */
  static async open({ shader, layout, sieve }, signal) {
    const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
    if (!adapter) throw new NoWebGpu();
    const device = await adapter.requestDevice();
    if (signal.aborted) device.destroy();
    signal.addEventListener("abort", () => device.destroy());

    const packed = new Blob([Uint8Array.from(atob(shader), (letter) => letter.charCodeAt(0))]);
    const code = await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).text();
    const compute = { module: device.createShaderModule({ code }), entryPoint: "main" };
    const pipeline = await device.createComputePipelineAsync({ layout: "auto", compute });
    const { vendor, architecture, description, isFallbackAdapter } = adapter.info ?? {};
    const name = description || [vendor, architecture].join(" ").trim() || "unnamed";
    return Object.assign(new Sifter(), { device, pipeline, layout, sieve, name, isSoftware: isFallbackAdapter });
  }

  /**
   * Play some tasks, each of which is the places of its two pools. What was `sifted` has for
   * each a function that lists its survivors, since to list all at once would hold up the page.
   */
  async sift(pools, tasks, games, patience) {
    const { device, sieve } = this;
    const [began, words] = [secondsNow(), tasks.length * sieve.words];
    const [leaders, others] = pools.map((own) => own.map((pool) => pool.coded));
    const budgets = tasks.map((places) => [...places, games, patience]);
    const inputs = [leaders, others, budgets].map((rows) => joined(rows, Uint32Array));
    const zeros = [this.layout.fields, 1, 1 + sieve.room].map((rows) => rows * words);
    const sizes = [...inputs.map((input) => input.length), 2, ...zeros];
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    const buffers = sizes.map((size) => device.createBuffer({ size: 4 * size, usage }));
    inputs.forEach((input, binding) => device.queue.writeBuffer(buffers[binding], 0, input));

    await this.playOut(buffers, words);
    // Fetch only the rows in use, which under a high bar are few.
    const mostNoted = (await this.read(buffers[6], words)).reduce((most, noted) => Math.max(most, noted));
    const notes = await this.read(buffers[6], (1 + mostNoted) * words);
    for (const buffer of buffers) buffer.destroy();
    const sifted = tasks.map(([leader, other], task) => {
      const note = (row, word) => notes[row * words + task * sieve.words + word];
      return () => this.survivors(pools[0][leader], pools[1][other], note);
    });
    return { sifted, games, patience, seconds: secondsNow() - began };
  }

  /** Play until every word has finished, sizing each dispatch by the time that the last took. */
  async playOut(buffers, words) {
    const { device, pipeline, sieve } = this;
    const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
    const bindings = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
    for (let played = 0, bursts = sieve.firstBursts; ;) {
      const began = secondsNow();
      device.queue.writeBuffer(buffers[3], 0, Uint32Array.of(played, played + bursts));
      played += bursts;
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, bindings);
      pass.dispatchWorkgroups(words / sieve.workgroup);
      pass.end();
      device.queue.submit([encoder.finish()]);

      const busy = (await this.read(buffers[5], words)).filter((reached) => reached !== sieve.finished);
      if (!busy.length) return;
      if (busy.some((reached) => reached !== played)) throw new Error("the GPU’s driver cut the work short");
      const growth = Math.min(sieve.dispatchSeconds / (secondsNow() - began), sieve.mostGrowth);
      bursts = within(1, Math.round(bursts * growth), sieve.mostBursts);
    }
  }

  async read(buffer, length) {
    const { device } = this;
    const copy = device.createBuffer({ size: 4 * length, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(buffer, 0, copy, 0, copy.size);
    device.queue.submit([encoder.finish()]);
    await copy.mapAsync(GPUMapMode.READ).catch((cause) => Promise.reject(new Error("the GPU was lost", { cause })));
    const numbers = new Uint32Array(copy.getMappedRange().slice());
    copy.destroy();
    return numbers;
  }

  /** Give the cards of a task's surviving deals, end to end. */
  survivors(leaders, others, note) {
    const { words, pool, shift, burstsToShift } = this.sieve;
    const size = leaders.cards.length / pool;
    const handOf = ({ cards }, nth) => cards.subarray(nth * size, (nth + 1) * size);
    const hands = [];
    for (let word = 0; word < words; word++) {
      for (let row = 1; row <= note(0, word); row++) {
        const [burst, bit] = [note(row, word) >> 5, note(row, word) & 31];
        const shifted = (word + Math.floor(burst / burstsToShift) * shift) % words;
        hands.push(handOf(leaders, 32 * shifted + bit), handOf(others, burst % pool));
      }
    }
    return hands.length ? joined(hands, Uint8Array) : new Uint8Array();
  }
}

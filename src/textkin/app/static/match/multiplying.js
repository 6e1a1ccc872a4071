// Multiplying 4,096 points is most of a match, so the phone's other cores help. They work from the
// end of the list while the caller works from its start. The caller never waits for them, so one
// that is slow, missing or refused a point changes nothing but the time.

export const SIZE = 32;
const MOST_ASSISTANTS = 3;

export const item = (items, index) => items.subarray(index * SIZE, (index + 1) * SIZE);

export function multiplyOne(sodium, { scalars, points, products, done }, index) {
  const product = sodium.crypto_scalarmult_ed25519_noclamp(item(scalars, index), item(points, index));
  products.set(product, index * SIZE);
  Atomics.store(done, index, 1);
}

/** Return a function that multiplies points by scalars, pair by pair. */
export function multiplier(sodium, library) {
  // Browsers share memory between workers only over HTTPS and on localhost.
  const length = crossOriginIsolated ? Math.min(MOST_ASSISTANTS, navigator.hardwareConcurrency - 1) : 0;
  const assistants = Array.from({ length }, () => new Worker("assistant.js", { type: "module" }));
  const Memory = length ? SharedArrayBuffer : ArrayBuffer;
  for (const assistant of assistants) {
    assistant.onerror = (event) => event.preventDefault();
    assistant.postMessage({ library });
  }

  return (scalars, points) => {
    const count = points.length / SIZE;
    const job = {
      scalars,
      points,
      products: new Uint8Array(new Memory(points.length)),
      done: new Uint8Array(new Memory(count)),
      taken: new Int32Array(new Memory(4)),
    };
    for (const assistant of assistants) assistant.postMessage({ job });
    for (let index = 0; index < count; index++) {
      if (!Atomics.load(job.done, index)) multiplyOne(sodium, job, index);
    }
    return job.products.slice();
  };
}

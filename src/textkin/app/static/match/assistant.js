// A further worker for multiplying.js.

import { multiplyOne } from "./multiplying.js";

let loading;

onmessage = async ({ data: { library, job } }) => {
  loading ??= import(library).then(({ default: sodium }) => sodium.ready.then(() => sodium));
  const sodium = await loading;
  while (job) {
    const index = job.done.length - 1 - Atomics.add(job.taken, 0, 1);
    if (index < 0 || Atomics.load(job.done, index)) return;
    multiplyOne(sodium, job, index);
  }
};

// The packs that each job has the worker load. assets.py makes them.

export const NEEDS = {
  report: ["numpy", "msgpack", "words", "templates"],
  verify: ["numpy", "msgpack", "words"],
};

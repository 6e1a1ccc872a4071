// Shows picked files to Python. They are read in slices, so a zip of videos need not fit in memory.

const FOLDER = "/exports";
const EIO = 29;

let plainRead;

function isReadable(file) {
  try {
    return new FileReaderSync().readAsArrayBuffer(file.slice(0, 1)).byteLength === Math.min(file.size, 1);
  } catch {
    return false;
  }
}

/** Return the `paths` of the files in `folder`, and the names of those that are `unreadable`. */
export function mount(system, files) {
  const { WORKERFS } = system.filesystems;
  plainRead ??= WORKERFS.stream_ops.read;
  // Any other kind of exception would pass through Python and leave it unusable.
  WORKERFS.stream_ops.read = (...given) => {
    try {
      return plainRead(...given);
    } catch {
      throw new system.ErrnoError(EIO);
    }
  };
  const readable = files.filter(isReadable);
  const blobs = readable.map((data, at) => {
    const name = data.name.replaceAll("/", " ") || "chat";
    const repeated = readable.findIndex((file) => file.name === data.name) < at;
    return { data, name: repeated ? `${at + 1}/${name}` : name };
  });
  system.mkdirTree(FOLDER);
  system.mount(WORKERFS, { blobs }, FOLDER);
  const unreadable = files.filter((file) => !readable.includes(file)).map(({ name }) => name);
  return { folder: FOLDER, paths: blobs.map(({ name }) => name), unreadable };
}

export function unmount(system) {
  system.unmount(FOLDER);
}

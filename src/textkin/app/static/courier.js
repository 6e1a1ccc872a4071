// The only part of the app that can reach another site. A message with no address aborts a request.

const running = new Map();

onmessage = async ({ data: { id, url, init } }) => {
  if (!url) return running.get(id)?.abort();
  running.set(id, new AbortController());
  try {
    const response = await fetch(url, { ...init, signal: running.get(id).signal });
    postMessage({ id, status: response.status, headers: [...response.headers], body: await response.arrayBuffer() });
  } catch {
    postMessage({ id });
  } finally {
    running.delete(id);
  }
};

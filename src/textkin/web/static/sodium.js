// libsodium.js as textkin.match.sodium.Sodium wants it. The loops are here because each call from
// Python costs about as much as a point addition.

const SIZE = 32;

export function adapt(sodium) {
  const item = (items, at) => items.subarray(at, at + SIZE);

  function fill(length, next) {
    const points = new Uint8Array(length);
    for (let at = 0; at < length; at += SIZE) points.set(next(at, points), at);
    return points;
  }

  const operations = {
    multiply_base: (scalars) =>
      fill(scalars.length, (at) => sodium.crypto_scalarmult_ed25519_base_noclamp(item(scalars, at))),
    multiply: (scalars, points) =>
      fill(points.length, (at) =>
        sodium.crypto_scalarmult_ed25519_noclamp(item(scalars, at), item(points, at))),
    accumulate: (points) =>
      fill(points.length, (at, sums) =>
        at ? sodium.crypto_core_ed25519_add(item(sums, at - SIZE), item(points, at)) : item(points, 0)),
    encrypt: (message, header, nonce, key) =>
      sodium.crypto_aead_xchacha20poly1305_ietf_encrypt(message, header, null, nonce, key),
    decrypt: (ciphertext, header, nonce, key) =>
      sodium.crypto_aead_xchacha20poly1305_ietf_decrypt(null, ciphertext, header, nonce, key),
  };

  // libsodium.js throws where the adapter answers with no bytes.
  return (name, ...inputs) => {
    const operation = operations[name];
    try {
      return operation(...inputs);
    } catch {
      return new Uint8Array();
    }
  };
}

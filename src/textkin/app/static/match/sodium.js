// libsodium.js as textkin.match.sodium.Sodium wants it. The loops are here because each call from
// Python costs about as much as a point addition.

const SIZE = 32;

const item = (items, index) => items.subarray(index * SIZE, (index + 1) * SIZE);

function fill(length, next) {
  const points = new Uint8Array(length);
  for (let index = 0; index < length / SIZE; index++) points.set(next(index, points), index * SIZE);
  return points;
}

/** Load the library at this address. Returns a function of an operation's name and its inputs. */
export async function loadSodium(library) {
  const { default: sodium } = await import(library);
  await sodium.ready;

  const operations = {
    multiply_base: (scalars) =>
      fill(scalars.length, (index) => sodium.crypto_scalarmult_ed25519_base_noclamp(item(scalars, index))),
    multiply: (scalars, points) =>
      fill(points.length, (index) => sodium.crypto_scalarmult_ed25519_noclamp(item(scalars, index), item(points, index))),
    accumulate: (points) =>
      fill(points.length, (index, sums) =>
        index ? sodium.crypto_core_ed25519_add(item(sums, index - 1), item(points, index)) : item(points, 0)),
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

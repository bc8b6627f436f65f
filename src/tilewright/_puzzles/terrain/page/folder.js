// The files that are open, by name and in Base64. They are too large for a view's stored work,
// which holds only their key.

import { encodedFile } from "../js/files.js";

const CACHE = "tilewright files";
const MOST_KEPT = 30;
const MOST_BYTES = 8 << 20;
const known = new Map();

/** Add chosen files to some others. This throws a message for the user. */
export async function withFiles(files, chosen) {
  const bytes = Object.values(files).reduce((sum, data) => sum + (data.length * 3) / 4, 0);
  if (chosen.reduce((sum, file) => sum + file.size, bytes) > MOST_BYTES) {
    throw new Error(`the page’s limit for a map’s files is ${MOST_BYTES >> 20} MiB in all`);
  }
  const entry = async (file) => {
    const data = await encodedFile(file).catch(() => null);
    if (data === null) throw new Error(`${file.name}: it cannot be read`);
    return [file.name, data];
  };
  return { ...files, ...Object.fromEntries(await Promise.all(chosen.map(entry))) };
}

/** Return the files' key. If the browser will not store them, they last until a reload. */
export async function keep(files) {
  const key = crypto.randomUUID();
  known.set(key, files);
  try {
    const cache = await caches.open(CACHE);
    for (const old of (await cache.keys()).slice(0, 1 - MOST_KEPT)) await cache.delete(old);
    await cache.put(key, Response.json(files));
  } catch {
    // `recall` then finds nothing, and the view asks for the files again.
  }
  return key;
}

/** Return null if the browser no longer has them. */
export async function recall(key) {
  if (!known.has(key)) {
    try {
      known.set(key, await (await caches.match(key)).json());
    } catch {
      return null;
    }
  }
  return known.get(key);
}

// IndexedDB as a map. The functions are `async` so that blocked storage rejects, where it would throw.
import { createStore, delMany, get, keys, setMany, type UseStore } from "idb-keyval";

const store: UseStore = createStore("oword", "drafts");

export async function storeKeys(): Promise<IDBValidKey[]> {
  return keys(store);
}

export async function storeGet(key: string): Promise<unknown> {
  return get(key, store);
}

/** Writes all of the entries or none. */
export async function storeSet(entries: [string, unknown][]): Promise<void> {
  return setMany(entries, store);
}

export async function storeDelete(names: string[]): Promise<void> {
  return delMany(names, store);
}

import { createStore, del, promisifyRequest, values } from "idb-keyval";

// A draft is stored as JSON text, which carries its own version.
const store = createStore("irstep", "drafts");

export async function readDrafts(): Promise<string[]> {
  return values<string>(store);
}

/** Stores a draft and, in the same transaction, drops the one that it continues. */
export async function writeDraft(id: string, json: string, continues?: string): Promise<void> {
  await store("readwrite", (drafts) => {
    drafts.put(json, id);
    if (continues !== undefined) drafts.delete(continues);
    // Left to itself it commits a moment later, and not at all if the page is gone by then.
    drafts.transaction.commit();
    return promisifyRequest(drafts.transaction);
  });
}

export async function deleteDraft(id: string): Promise<void> {
  await del(id, store);
}

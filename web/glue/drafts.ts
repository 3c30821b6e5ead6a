import { createStore, del, promisifyRequest, values } from "idb-keyval";

// A draft is stored as JSON text, which carries its own version.
const store = createStore("irstep", "drafts");

const PATIENCE_MILLISECONDS = 5000;

export async function readDrafts(): Promise<string[]> {
  return inTime(values<string>(store));
}

/** Stores a draft and, in the same transaction, drops the one that it continues. */
export async function writeDraft(id: string, json: string, continues?: string): Promise<void> {
  const writing = store("readwrite", (drafts) => {
    drafts.put(json, id);
    if (continues !== undefined) drafts.delete(continues);
    // Left to itself it commits a moment later, and not at all if the page is gone by then.
    drafts.transaction.commit();
    return promisifyRequest(drafts.transaction);
  });
  await inTime(writing);
}

export async function deleteDraft(id: string): Promise<void> {
  await del(id, store);
}

/** A store that another tab blocks neither works nor fails. */
async function inTime<T>(work: Promise<T>): Promise<T> {
  const error = new DOMException("the store does not answer", "TimeoutError");
  const silence = new Promise<never>((_, reject) => setTimeout(reject, PATIENCE_MILLISECONDS, error));
  return Promise.race([work, silence]);
}

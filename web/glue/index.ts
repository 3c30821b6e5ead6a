// What the Rust page imports; `web/src/page/browser/glue.rs` declares the same names.

export { pushAddress, writeAddress } from "./address";
export { deleteDraft, readDrafts, writeDraft } from "./drafts";
export { Editor } from "./editor";
export { copyText, download } from "./output";

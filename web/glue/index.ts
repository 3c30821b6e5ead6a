// What the Rust page imports; `web/src/page/browser/glue.rs` declares the same names.

import "./tabs";

export { pushAddress, writeAddress } from "./address";
export { toggleDialog } from "./dialog";
export { deleteDraft, readDrafts, writeDraft } from "./drafts";
export { Editor } from "./editor";
export { fullPage, isEmbed } from "./embed";
export { firstStepShows } from "./first-step";
export { copyText, download } from "./output";

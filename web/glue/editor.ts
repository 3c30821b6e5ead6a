// The editor as the page holds it. CodeMirror is a download of its own, which waits until the first
// step shows; until then, what the page asks of an editor is queued.

import type { CodeMirror } from "./code-mirror";
import { firstStepPainted } from "./first-step";

export class Editor {
  private readonly editor: Promise<CodeMirror | undefined>;

  constructor(...parameters: ConstructorParameters<typeof CodeMirror>) {
    const [parent] = parameters;
    this.editor = firstStepPainted.then(() => import("./code-mirror")).then(
      ({ CodeMirror }) => new CodeMirror(...parameters),
      () => void (parent.textContent = "The editor could not be loaded. Reload the page to try again."),
    );
  }

  readonly open = this.queued("open");
  readonly markProblems = this.queued("markProblems");
  readonly colourAs = this.queued("colourAs");
  readonly markLines = this.queued("markLines");
  readonly select = this.queued("select");
  readonly destroy = this.queued("destroy");

  private queued<Name extends keyof CodeMirror>(name: Name) {
    return (...values: Parameters<CodeMirror[Name]>): void => {
      void this.editor.then((editor) => editor && Reflect.apply(editor[name], editor, values));
    };
  }
}

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { llvmIr } from "./language";

/** The engine's `Problem`, as JSON. */
interface Problem {
  severity: keyof typeof SEVERITIES;
  message: string;
  range: { start: number; end: number };
}

const SEVERITIES = { Error: "error", Warning: "warning", Note: "info" } as const;

/** CodeMirror, set up for LLVM IR. */
export class Editor {
  private readonly view: EditorView;

  constructor(
    parent: HTMLElement,
    private readonly label: string,
    private readonly onEdit: (text: string) => void,
  ) {
    this.view = new EditorView({ parent });
  }

  /** Shows another text, with a new undo history. This is not an edit. */
  open(text: string, readOnly: boolean): void {
    const extensions = [
      lineNumbers(),
      highlightSpecialChars(),
      history(),
      search({ top: true }),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      placeholder("Paste LLVM IR here, or drop a file."),
      llvmIr,
      EditorState.readOnly.of(readOnly),
      EditorView.contentAttributes.of({ "aria-label": this.label, tabindex: "0" }),
      // The page opens a dropped file; the editor would insert it.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) this.onEdit(update.state.doc.toString());
      }),
    ];
    this.view.setState(EditorState.create({ doc: text, extensions }));
    this.view.scrollDOM.scrollTo(0, 0);
  }

  markProblems(json: string): void {
    const marks = (JSON.parse(json) as Problem[]).map(({ severity, message, range }): Diagnostic => ({
      from: this.clamp(range.start),
      to: this.clamp(range.end),
      severity: SEVERITIES[severity],
      message,
    }));
    this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  select(start: number, end: number): void {
    const selection = { anchor: this.clamp(start), head: this.clamp(end) };
    this.view.dispatch({ selection, effects: EditorView.scrollIntoView(selection.anchor, { y: "center" }) });
    this.view.focus();
  }

  destroy(): void {
    this.view.destroy();
  }

  /** A problem may lie beyond an excerpt, or in text that has been deleted since. */
  private clamp(offset: number): number {
    return Math.min(offset, this.view.state.doc.length);
  }
}

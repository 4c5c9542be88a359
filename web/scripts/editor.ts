// CodeMirror in place of a textarea. It loads only on pages that have code to write.
import * as commands from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import * as language from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

/** The textarea goes on holding the text. Return a function that shows what it now holds. */
export function edit(area: HTMLTextAreaElement, submit: () => void, cursor = 0): () => void {
  const run = () => {
    submit();
    return true;
  };
  const view = new EditorView({
    doc: area.value,
    selection: { anchor: cursor },
    extensions: [
      python(),
      lineNumbers(),
      commands.history(),
      language.indentUnit.of("    "),
      language.indentOnInput(),
      language.bracketMatching(),
      language.syntaxHighlighting(classHighlighter),
      keymap.of([
        { key: "Mod-Enter", run },
        { key: "Shift-Enter", run },
        commands.indentWithTab,
        ...commands.defaultKeymap,
        ...commands.historyKeymap,
      ]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-labelledby": `${area.id}-label` }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged || area.value === state.doc.toString()) return;
        area.value = state.doc.toString();
        area.dispatchEvent(new Event("input"));
      }),
    ],
  });
  const hadFocus = document.activeElement === area;
  area.labels[0]?.addEventListener("click", () => view.focus());
  area.replaceWith(view.dom);
  if (hadFocus) view.focus();
  return () =>
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: area.value } });
}

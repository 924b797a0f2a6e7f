// <code-editor> shows its form's `source` field in CodeMirror, in the language that the `language` field names.
// The field always holds the text, so drafts and refreshes treat it like any other field.
//
// The editor is in a shadow root, where CodeMirror adopts its style sheet. Elsewhere it would add a <style>
// element, which the content security policy forbids.

import { on } from "../web/dom.js";
import * as cm from "./vendor/codemirror.js";

const LANGUAGES = {
  py: [cm.python(), cm.indentUnit.of("    ")],
  js: [cm.javascript(), cm.indentUnit.of("  ")],
};

const { tags } = cm;
const COLOURS = cm.HighlightStyle.define([
  { tag: tags.keyword, color: "var(--accent)", fontWeight: "600" },
  { tag: [tags.string, tags.regexp], color: "var(--good)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--literal)" },
  { tag: tags.comment, color: "var(--soft)", fontStyle: "italic" },
  { tag: tags.function(tags.definition(tags.variableName)), fontWeight: "700" },
]);

const THEME = cm.EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "inherit", lineHeight: "1.55" },
  "& .cm-content": { caretColor: "var(--ink)" },
  "& .cm-gutters, & .cm-panels": { border: "0", background: "var(--sunk)", color: "var(--soft)" },
  "& .cm-activeLineGutter": { background: "var(--line)", color: "var(--ink)" },
  "& .cm-textfield, & .cm-button": { background: "var(--panel)", color: "var(--ink)", fontSize: "inherit" },
});

// Replace selected text here. If Chromium does it, it copies the colours into inline styles, which break the
// content security policy.
const TYPING_OVER = cm.EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || !data || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

class CodeEditor extends HTMLElement {
  #language = new cm.Compartment();
  #view;

  connectedCallback() {
    if (this.#view) return;
    const root = this.attachShadow({ mode: "open" });
    const save = { key: "Mod-Enter", run: () => this.closest("form").requestSubmit() ?? true };
    this.#view = new cm.EditorView({
      root,
      parent: root,
      doc: this.#fields.source.value,
      extensions: [
        cm.lineNumbers(),
        cm.highlightActiveLineGutter(),
        cm.highlightSpecialChars(),
        cm.history(),
        cm.indentOnInput(),
        cm.bracketMatching(),
        cm.closeBrackets(),
        cm.search({ top: true }),
        cm.syntaxHighlighting(COLOURS),
        cm.keymap.of([save, cm.closeBracketsKeymap, cm.defaultKeymap, cm.searchKeymap, cm.historyKeymap, cm.indentWithTab].flat()),
        cm.EditorView.contentAttributes.of({
          "aria-label": "Code",
          "aria-description": this.dataset.keys,
          tabindex: "0",
        }),
        cm.EditorView.updateListener.of(({ docChanged }) => docChanged && this.#writeField()),
        this.#language.of(LANGUAGES[this.#fields.language.value]),
        THEME,
        TYPING_OVER,
      ],
    });
    // Keep the editor's own events from the form, which already gets one from the field for each edit.
    for (const type of ["input", "change"]) root.addEventListener(type, (event) => event.stopPropagation());
  }

  get #fields() {
    return this.closest("form").elements;
  }

  #writeField() {
    const { source } = this.#fields;
    const text = this.#view.state.doc.toString();
    if (source.value === text) return;
    source.value = text;
    source.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** Show what the fields hold, which a draft or a refresh may have changed. */
  readFields() {
    const { source, language } = this.#fields;
    const { state } = this.#view;
    if (source.value !== state.doc.toString()) {
      this.#view.dispatch({ changes: { from: 0, to: state.doc.length, insert: source.value } });
    }
    if (this.#language.get(state) !== LANGUAGES[language.value]) {
      this.#view.dispatch({ effects: this.#language.reconfigure(LANGUAGES[language.value]) });
    }
  }
}

customElements.define("code-editor", CodeEditor);

// Choosing another language swaps one starter for the other, but never replaces the author's own code.
on("change", "select[name=language]", ({ form, value }) => {
  const { source } = form.elements;
  const starters = [...form.querySelectorAll("[data-starter]")];
  if (!starters.some((each) => each.textContent === source.value)) return;
  source.value = starters.find((each) => each.dataset.starter === value).textContent;
  source.dispatchEvent(new Event("input", { bubbles: true }));
});

for (const type of ["input", "change", "redrawn", "settled"]) {
  on(type, "form:has(code-editor)", (form) => form.querySelector("code-editor").readFields());
}

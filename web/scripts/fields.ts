// A field whose every keystroke is kept, with the versions that came before.
import { all, isServed, live, make } from "./site";
import * as store from "./store";

export class Field {
  readonly id: string;
  private readonly kind: string;
  private readonly edition: string;
  private readonly inputs: HTMLInputElement[]; // one, or a radio button for each option
  private draft?: store.Work;
  private list?: HTMLElement;
  private redraw = () => {};

  constructor(
    private readonly box: HTMLElement,
    submit: () => void = () => {},
  ) {
    const { id = "", field = "", edition = "" } = box.dataset;
    [this.id, this.kind, this.edition] = [id, field, edition];
    this.inputs = all("input, textarea", box);
    this.recall();
    addEventListener("merged", () => this.recall());
    for (const input of this.inputs) input.addEventListener("input", () => this.keep());

    const code = box.querySelector<HTMLTextAreaElement>("textarea.code");
    if (code && isServed) {
      const editor: Promise<typeof import("./editor")> = import(live("editor.js"));
      editor.then(
        ({ edit }) => {
          this.redraw = edit(code, submit);
        },
        () => {}, // offline, the textarea will do
      );
    }
  }

  get latest(): store.Work | undefined {
    return store.versions(this.id, this.kind).at(-1);
  }

  get text(): string {
    return this.inputs.find((input) => input.type !== "radio" || input.checked)?.value ?? "";
  }

  get isUntouched(): boolean {
    return this.text === this.inputs[0]?.defaultValue;
  }

  /** Keep a verdict on ``text``, which the learner may have typed past since. */
  keepVerdict(text: string, status: string) {
    const { id, kind, edition, latest } = this;
    if (latest?.text !== text || latest.status !== status || latest.edition !== edition) {
      store.save({ id, kind, edition, text, status }, this.draft);
      this.draft = undefined;
    }
    if (text !== this.text) this.keep();
    this.listVersions();
  }

  private recall() {
    this.draft = undefined;
    if (this.latest) this.show(this.latest.text);
    this.listVersions();
  }

  private keep() {
    const { id, kind, edition, text } = this;
    this.draft = store.save({ id, kind, edition, text }, this.draft);
    this.box.dispatchEvent(new Event("edited", { bubbles: true }));
  }

  private show(text: string) {
    for (const input of this.inputs) {
      if (input.type === "radio") input.checked = input.value === text.trim().toUpperCase();
      else input.value = text;
    }
    this.redraw();
  }

  private listVersions() {
    this.list?.remove();
    const first = this.inputs[0];
    if (!first) return;
    const byText = new Map(store.versions(this.id, this.kind).map((old) => [old.text, old]));
    const others = [...byText.values()].filter((old) => old.text.trim() && old.text !== this.text);
    const choices = others.reverse().map(({ at, status, text }) => {
      const when = new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      return { text, label: `${when}, ${status || "not checked"}` };
    });
    if (
      first.classList.contains("code") &&
      first.defaultValue &&
      this.latest &&
      !this.isUntouched
    ) {
      choices.push({ text: first.defaultValue, label: "The blank" });
    }
    const rows = choices.map(({ text, label }) => {
      const onclick = () => {
        this.draft = undefined; // so that what is in the field now stays among the versions
        this.show(text);
        this.keep();
        this.listVersions();
      };
      const restore = make("button", { type: "button", onclick }, "Restore");
      return make("li", {}, make("span", {}, label), restore, make("pre", {}, text));
    });
    const list = [
      make("summary", {}, `Earlier versions${this.kind === "words" ? " of your words" : ""}`),
      make("ul", {}, ...rows),
    ];
    this.list = make("details", { className: "versions" }, ...list);
    if (rows.length) this.box.parentElement?.append(this.list); // below the button, which keeps still
  }
}

// What is done and what is next, in the sidebar and on the home page; and the file that carries it.
import * as python from "./python";
import { all, built, type Lesson, make, one, url } from "./site";
import * as store from "./store";

const pageOf = (lesson: Lesson) => url(`notebooks/${lesson.id}.html`);
const isRead = (id: string) => Boolean(store.versions(id, "read").at(-1)?.text);

export function showProgress() {
  const work = store.work();
  const right = new Set(work.filter((old) => old.status === "right").map((old) => old.id));
  const left = (lesson: Lesson) => lesson.parts.filter((part) => !right.has(part));
  const isDone = (lesson: Lesson) =>
    lesson.parts.length ? !left(lesson).length : isRead(lesson.id);

  for (const link of all<HTMLAnchorElement>(".sidebar-tree a, #syllabus td:first-child a")) {
    const lesson = built.lessons.find((found) => link.href.replace(/#$/, "") === pageOf(found));
    if (!lesson) continue;
    const count = lesson.parts.length - left(lesson).length;
    link.dataset.score = isDone(lesson) ? "✓" : count ? `${count}/${lesson.parts.length}` : "";
  }

  const box = document.querySelector<HTMLElement>("[data-next]");
  const drilled = new Set(store.drills().map((answer) => answer.drill)).size;
  if (!box || !(work.length || drilled)) return;

  // Go on from the lesson that was last worked on, as "firm progress" does.
  const placeOf = (id: string) =>
    built.lessons.findIndex((lesson) => lesson.id === id || lesson.parts.includes(id));
  const last = work.map((old) => placeOf(old.id)).findLast((place) => place >= 0) ?? 0;
  const next = [...built.lessons.slice(last), ...built.lessons].find((lesson) => !isDone(lesson));
  const parts = built.lessons.flatMap((lesson) => lesson.parts);
  const value = parts.filter((part) => right.has(part)).length;
  const done = `${value} of ${parts.length} parts right. Lessons done: ${built.lessons.filter(isDone).length} of ${built.lessons.length}. Drill questions seen: ${drilled}.`;

  // The home page has a question of the first lesson, so an answer to it is no sign of reading.
  const isBegun =
    next &&
    work.some(
      (old) => next.parts.includes(old.id) && !box.ownerDocument.getElementById(`part-${old.id}`),
    );
  const part = isBegun ? left(next)[0] : undefined;
  const href = next ? pageOf(next) + (part ? `#part-${part}` : "") : url("docs/drill.html");
  const step = next ? `Next: ${next.title}${part ? `, part ${part}` : ""}` : "Next: keep it fresh";
  box.replaceChildren(
    make("progress", { max: parts.length, value, ariaLabel: "Parts answered" }),
    make("p", {}, done),
    make("a", { href, className: "button" }, step),
  );
}

function setUpReadButton(button: HTMLElement) {
  const id = button.dataset.markRead ?? "";
  const label = () => button.replaceChildren(isRead(id) ? "✓ Read. Undo" : "Mark as read");
  button.addEventListener("click", () => {
    store.save({ id, kind: "read", text: isRead(id) ? "" : "yes" });
    label();
    showProgress();
  });
  label();
}

async function merged(file: File): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(file.slice(0, built.file.largest + 1, "application/octet-stream"));
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  const content = String(reader.result).split(",")[1] ?? "";
  const found = await python.ask<{ records?: store.Records; problem?: string }>("read_file", {
    content,
  });
  if (!found.records) return `Cannot use ${file.name}: ${found.problem}. Nothing has been changed.`;
  const fresh = store.merge(found.records);
  return `Merged. New here: ${fresh} of the ${found.records.work.length + found.records.drills.length} records in ${file.name}.`;
}

function setUpCarrying(box: HTMLElement) {
  const [picker, said] = [one<HTMLInputElement>("[type=file]", box), one("[role=status]", box)];
  one("[data-export]", box).addEventListener("click", store.download);
  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    if (!file) return;
    said.textContent = "Reading…";
    said.textContent = await merged(file).catch((error) => error.message);
    picker.value = "";
    dispatchEvent(new Event("merged"));
    showProgress();
  });
}

export function setUpProgress() {
  all("[data-mark-read]").forEach(setUpReadButton);
  all("[data-carry]").forEach(setUpCarrying);
  addEventListener("storage", showProgress);
  addEventListener("pageshow", showProgress); // also on coming back to a page that was kept alive
  showProgress();
}

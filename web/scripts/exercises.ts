// The exercises' forms and scratchpads. Python gives every verdict.
import { Field } from "./fields";
import { showProgress } from "./progress";
import * as python from "./python";
import { all, isServed, make, one } from "./site";
import * as store from "./store";

type Verdict = { status: string; message: string };

const functions = new Map<string, Field>(); // the page's function parts, by the name asked for
const warmed = new Set<boolean>();

/** Start Python when a field is first touched, so that it loads while the learner types. */
function warm(partId: string, numpy: boolean) {
  if (!isServed || warmed.has(numpy)) return;
  warmed.add(numpy);
  python.ask("warm", { part_id: partId, numpy }, numpy).catch(() => {});
}

function written(choose: (field: Field) => string | undefined) {
  return Object.fromEntries([...functions].map(([name, field]) => [name, choose(field)]));
}

const lastRight = (field: Field) =>
  store.versions(field.id, "answer").findLast((old) => old.status === "right")?.text;

function setUpPart(part: HTMLElement) {
  const { part: id = "", name = "", kind } = part.dataset;
  const form = one<HTMLFormElement>("form.answer", part);
  const box = one("[data-field=answer]", form);
  const field = new Field(box, () => form.requestSubmit());
  const verdict = one("[role=status]", form);
  const numpy = kind === "function";
  if (numpy) functions.set(name, field);
  for (const words of all("[data-field=words]", form)) new Field(words);

  function say(status: string, ...text: (string | Node)[]) {
    verdict.dataset.status = status;
    verdict.replaceChildren(...text);
  }
  function tell({ status, message }: Verdict) {
    say(status, make("b", {}, `${id}: ${status}.`), message && ` ${message}`);
  }

  function recall() {
    const last = field.latest;
    if (last?.edition && last.edition !== box.dataset.edition) {
      say("", "This question has changed since you answered it. Read it, and check again.");
    } else if (last?.status === "right") tell({ status: "right", message: "" });
    else if (last?.status === "wrong")
      tell({ status: "wrong", message: "Check again to see why." });
    else say("");
  }
  recall();
  addEventListener("merged", recall);

  form.addEventListener("focusin", () => warm(id, numpy));
  box.addEventListener("edited", () => form.ariaBusy || say(""));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const { text } = field;
    form.ariaBusy = "true";
    say("waiting", "Checking…");
    const slow = setTimeout(say, 700, "waiting", "Checking… Python is loading, or busy.");
    try {
      const found = await python
        .ask<Verdict>("check", { part_id: id, text, functions: written(lastRight) }, numpy)
        .catch((error) => {
          if (error instanceof python.Stopped) return { status: "wrong", message: error.message };
          throw error;
        });
      if (found.status !== "not attempted") field.keepVerdict(text, found.status);
      if (text === field.text) tell(found);
      else say("");
      showProgress();
    } catch (error) {
      say("", (error as Error).message);
    } finally {
      clearTimeout(slow);
      form.ariaBusy = null;
    }
  });
  one<HTMLButtonElement>(".check", form).disabled = false;
}

function setUpScratchpad(form: HTMLFormElement) {
  const field = new Field(one("[data-field]", form), () => form.requestSubmit());
  const [output, stop] = [one("output", form), one(".stop", form)];
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!stop.hidden) return;
    stop.hidden = false;
    const running = new AbortController();
    stop.onclick = () => running.abort(new Error("It was stopped."));
    output.textContent = "Running…";
    const drafts = written((other) => (other.isUntouched ? undefined : other.text));
    const request = { question_id: field.id, code: field.text, functions: drafts };
    output.textContent = await python
      .ask<{ output: string }>("run", request, true, running.signal)
      .then(
        (reply) => reply.output,
        (error) => error.message,
      );
    stop.hidden = true;
  });
  one<HTMLButtonElement>(".check", form).disabled = false;
}

export function setUpExercises() {
  all("[data-part]").forEach(setUpPart);
  all<HTMLFormElement>("form.scratchpad").forEach(setUpScratchpad);
}

// The drill in a page: the notebook's view, with the page's Python and storage behind it.
import { type Reply, runDrill } from "../../firm/course/drills/view.js";
import * as python from "./python";
import { all, isServed, live, one, url } from "./site";
import * as store from "./store";

const stored = () => store.table({ work: [], drills: store.drills() });

async function showStanding(line: HTMLElement) {
  line.textContent = (await python.ask<{ text: string }>("standing", { stored: stored() })).text;
}

async function keepForOffline(line: HTMLElement) {
  if (!navigator.serviceWorker) return; // only https and localhost have one
  await navigator.serviceWorker.register(url("offline.js"));
  await navigator.serviceWorker.ready;
  line.textContent = "Ready to work offline.";
}

function setUpDrill(holder: HTMLElement) {
  const standing = one("[data-standing]", holder);
  let formulas: typeof import("./formulas") | undefined;
  let editor: typeof import("./editor") | undefined;

  async function send(form: Record<string, string>): Promise<Reply> {
    type Saved = Reply & { records: store.Records };
    const reply = await python.ask<Saved>("drill", { form, stored: stored() }, "code" in form);
    store.merge(reply.records);
    formulas ??= await import(live("formulas.js"));
    if (reply.screen?.includes("<textarea")) editor ??= await import(live("editor.js"));
    return reply;
  }

  function finish(screen: HTMLElement) {
    formulas?.typeset(screen);
    const code = screen.querySelector("textarea");
    const form = code?.form;
    if (!code || !form) return;
    editor?.edit(code, () => one(".buttons button", form).click(), code.value.length);
    code.hidden = true;
    form.append(code); // it holds the text that the form sends
  }
  runDrill(one(".drill", holder), send, finish);
  for (const button of all<HTMLButtonElement>("button", holder)) button.disabled = false;

  // Each answer is kept, but a mock's clock and summary are not.
  addEventListener("beforeunload", (event) => {
    if (holder.querySelector("[role=timer]")) event.preventDefault();
  });

  // On the drill's own page, Python is what the visitor came for.
  if (isServed && holder.dataset.drill === "page") {
    standing.textContent = "Loading…";
    showStanding(standing)
      .catch((error) => standing.replaceChildren(error.message))
      .then(() => keepForOffline(one("[data-offline]", holder)))
      .catch(() => {}); // the drill still works while there is a network
  }
}

export const setUpDrills = () => all("[data-drill]").forEach(setUpDrill);

// Shows the screens that desk.py writes, and sends their forms back. It marks nothing.

const DOUBLE_TAP = 350; // milliseconds

/** @typedef {{ screen?: string, problem?: string }} Reply */

/**
 * @param {HTMLElement} box holds the first screen already
 * @param {(form: Record<string, string>) => Promise<Reply>} send
 * @param {(screen: HTMLElement) => void} [typeset]
 */
export function runDrill(box, send, typeset) {
  let [clock, tapped] = [0, 0];
  const find = (/** @type {string} */ selector) =>
    /** @type {HTMLInputElement | null} */ (box.querySelector(selector));

  function startClock() {
    clearInterval(clock);
    const face = find("[role=timer]");
    if (!face) return;
    const end = Date.now() + 1000 * Number(face.dataset.seconds);
    const tick = () => {
      const left = Math.ceil((end - Date.now()) / 1000);
      const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")} left`;
      face.textContent = left > 0 ? time : "Time is up. Finish this one.";
    };
    tick();
    clock = window.setInterval(tick, 250);
  }

  /** @param {string} screen */
  function show(screen) {
    box.innerHTML = screen;
    typeset?.(box);
    startClock();
    // The second half of a double tap would land on this screen's button.
    const wait = tapped + DOUBLE_TAP - Date.now();
    for (const button of wait > 0 ? box.querySelectorAll(".buttons button") : []) {
      button.ariaDisabled = "true";
      setTimeout(() => button.removeAttribute("aria-disabled"), wait);
    }
    const code = find("textarea");
    code?.setSelectionRange(code.value.length, code.value.length);
    const first =
      find("input:not([type=hidden]), textarea:not([hidden]), [contenteditable=true]") ??
      find(".buttons button");
    const text = find("[data-read]");
    if (text) text.id = `drill-${Math.random().toString(36).slice(2)}`;
    first?.setAttribute("aria-describedby", text?.id ?? "");
    first?.focus({ preventScroll: true });
    box.scrollIntoView({ block: "nearest" });
  }

  box.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (box.ariaBusy) return;
    box.ariaBusy = "true";
    find("[role=alert]")?.replaceChildren();
    const fields = new FormData(/** @type {HTMLFormElement} */ (event.target), event.submitter);
    const form = Object.fromEntries([...fields].map(([name, value]) => [name, String(value)]));
    const reply = await send(form).catch((error) => ({ screen: "", problem: error.message }));
    box.ariaBusy = null;
    if (reply.screen) show(reply.screen);
    else find("[role=alert]")?.replaceChildren(reply.problem ?? "");
  });

  box.addEventListener("click", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.detail && target.ariaDisabled) event.preventDefault();
    else if (event.detail) tapped = Date.now();
    // A phone's number pad may have no minus key.
    const field = find("[name=typed]");
    if (field && target.matches("[data-sign]")) {
      field.value = field.value.startsWith("-") ? field.value.slice(1) : `-${field.value}`;
      field.focus();
    }
  });

  box.addEventListener("keydown", (event) => {
    // JupyterLab cancels what Enter would do in a form. A key held down must not skip screens.
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.key === "Enter" && target.matches("input, button")) {
      event.preventDefault();
      if (!event.repeat) (target.matches("button") ? target : find(".buttons button"))?.click();
    }
    if (event.key === "Enter" && target instanceof HTMLTextAreaElement) {
      event.preventDefault();
      const line = target.value.slice(0, target.selectionStart).split("\n").at(-1) ?? "";
      const indent = line.match(/^ */) + (line.endsWith(":") ? "    " : "");
      if (event.shiftKey || event.ctrlKey || event.metaKey) find(".buttons button")?.click();
      else target.setRangeText(`\n${indent}`, target.selectionStart, target.selectionEnd, "end");
    }
    if (/^[1-9]$/.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey)) {
      find(`[name=point${Number(event.key) - 1}]`)?.click();
    }
  });
  startClock();
}

// What anywidget calls, in a notebook.
export default {
  /** @param {{ model: any, el: HTMLElement }} widget */
  render({ model, el }) {
    const box = el.appendChild(document.createElement("div"));
    box.className = "drill firm-live";
    box.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes Enter and the digits
    box.innerHTML = model.get("screen");
    runDrill(box, (form) => {
      model.send(form);
      return new Promise((resolve) => {
        const heard = (/** @type {Reply} */ reply) => {
          model.off("msg:custom", heard);
          resolve(reply);
        };
        model.on("msg:custom", heard);
      });
    });
  },
};

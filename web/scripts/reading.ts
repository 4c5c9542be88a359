// Menus, figures with sliders, a cue on whatever scrolls sideways, and the site's own address.
import { all, isServed, one, url } from "./site";

/** Frames are listed with the last control moving fastest, like the digits of a number. */
function setUpExplorer(form: HTMLElement) {
  const frames: [string, string][] = JSON.parse(one("[data-frames]", form).dataset.frames ?? "");
  const renamed = (path: string, name: string) => path.replace(/\w+(?=-\w+\.svg$)/, name);

  function show() {
    let frame = 0;
    for (const control of all(".control", form)) {
      const input = one<HTMLInputElement>(":checked, [type=range]", control);
      frame = frame * Number(control.dataset.count) + Number(input.value);
      if (input.type !== "range") continue;
      input.ariaValueText = JSON.parse(input.dataset.values ?? "")[input.value];
      one("output", control).textContent = input.ariaValueText;
    }
    const [wide = "", narrow = ""] = frames[frame] ?? [];
    for (const image of all<HTMLImageElement>("img", form)) image.src = renamed(image.src, wide);
    for (const small of all<HTMLSourceElement>("source", form)) {
      small.srcset = renamed(small.srcset, narrow);
    }
  }

  // Fetch every frame at the first touch, so that the figure keeps up with the slider.
  function fetchFrames() {
    const shown = all<HTMLImageElement>("img", form).find((image) => image.offsetWidth)?.currentSrc;
    const width = frames.some(([wide]) => shown?.includes(wide)) ? 0 : 1;
    for (const frame of shown ? frames : []) new Image().src = renamed(shown ?? "", frame[width]);
  }
  form.addEventListener("input", show);
  form.addEventListener("input", fetchFrames, { once: true });
  form.addEventListener("pointerenter", fetchFrames, { once: true });
}

function cueScrolling(holder: HTMLElement) {
  const inner = holder.firstElementChild as HTMLElement;
  const update = () => {
    const hidden = inner.scrollWidth - inner.clientWidth;
    holder.classList.toggle("scrolls", hidden > 2);
    holder.classList.toggle("has-more", hidden - inner.scrollLeft > 2);
    if (hidden > 2) inner.tabIndex = 0;
  };
  inner.addEventListener("scroll", update, { passive: true });
  new ResizeObserver(update).observe(inner);
  void document.fonts.ready.then(update);
}

/** The theme's menu buttons have no names, and its sidebar may open far from this page's entry. */
function finishMenus() {
  for (const [selector, name] of [
    [".nav-overlay-icon", "Menu"],
    [".toc-overlay-icon", "On this page"],
  ] as const) {
    for (const icon of all(selector)) Object.assign(icon, { role: "button", ariaLabel: name });
  }
  const [sidebar, entry] = [one(".sidebar-scroll"), all(".current-page > a")[0]];
  const below = entry ? entry.getBoundingClientRect().top - innerHeight / 2 : 0;
  sidebar.scrollBy({ top: below, behavior: "instant" });
}

export function setUpReading() {
  finishMenus();
  all("form.explorer").forEach(setUpExplorer);
  all(".wide").forEach(cueScrolling);
  for (const file of isServed ? all("[data-address]") : []) {
    file.textContent = url(file.dataset.address ?? "");
  }
}

// The build typesets the book. Only the drill, whose numbers are new each time, needs this.
import katex from "katex";

export function typeset(screen: HTMLElement) {
  for (const formula of screen.querySelectorAll<HTMLElement>("[data-latex]")) {
    const displayMode = formula.dataset.latex === "block";
    katex.render(formula.textContent ?? "", formula, { displayMode, throwOnError: false });
  }
}

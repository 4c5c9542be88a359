// Run by the build: turn a JSON list of [LaTeX, stands on its own] into a list of HTML.
import { json } from "node:stream/consumers";
import katex from "katex";

const formulas = (await json(process.stdin)) as [string, boolean][];
const typeset = formulas.map(([latex, displayMode]) =>
  katex.renderToString(latex, { displayMode }),
);
process.stdout.write(JSON.stringify(typeset));

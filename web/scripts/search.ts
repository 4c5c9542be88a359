// Search finds passages, not pages. The build leaves hints and solutions out of them.
import MiniSearch from "minisearch";
import { stemmer } from "stemmer";
import { make, one, url } from "./site";

type Passage = Record<"id" | "place" | "heading" | "bold" | "text", string> & { weight: number };
declare const PASSAGES: Passage[];

const MOST = 40;
const EXCERPT = 240; // characters
const WORD = /[\p{L}\p{N}]+(?:\.\d+)?/gu;

const stem = (word: string) => stemmer(word.toLowerCase().replace(/iz(e|ation|ing)/, "is$1"));
const index = new MiniSearch<Passage>({
  fields: ["text", "heading", "bold"],
  tokenize: (text) => text.match(WORD) ?? [],
  processTerm: stem,
});
index.addAll(PASSAGES);
const byId = new Map(PASSAGES.map((passage) => [passage.id, passage]));

function excerpt(text: string, terms: string[]): (string | Node)[] {
  const hits = [...text.matchAll(WORD)].filter((word) => terms.includes(stem(word[0])));
  const first = hits[0]?.index ?? 0;
  const start = first > EXCERPT / 2 ? text.lastIndexOf(" ", first - EXCERPT / 3) + 1 : 0;
  const end = `${text} `.indexOf(" ", Math.min(start + EXCERPT, text.length));
  const pieces: (string | Node)[] = [start ? "… " : ""];
  let done = start;
  for (const hit of hits.filter(({ index }) => index < end)) {
    pieces.push(text.slice(done, hit.index), make("mark", {}, hit[0]));
    done = hit.index + hit[0].length;
  }
  return [...pieces, text.slice(done, end), end < text.length ? " …" : ""];
}

function find(query: string) {
  const phrase = query.toLowerCase();
  const boostDocument = (id: string) => {
    const passage = byId.get(id);
    return (passage?.weight ?? 1) * (passage?.text.toLowerCase().includes(phrase) ? 2 : 1);
  };
  const options = {
    combineWith: "AND" as const,
    boostDocument,
    boost: { heading: 0.5, bold: 1.5 },
  };
  const inText = (found: ReturnType<typeof index.search>) =>
    found.filter(({ match }) => Object.values(match).flat().includes("text"));
  const exact = inText(index.search(query, options));
  return exact.length
    ? exact
    : inText(index.search(query, { ...options, prefix: true, fuzzy: 0.2 }));
}

const box = one<HTMLInputElement>("article [type=search]");

function show() {
  const query = box.value.trim().slice(0, 200);
  const found = find(query);
  const rows = found.slice(0, MOST).map(({ id, terms }) => {
    const { place, text } = byId.get(id) as Passage;
    return make(
      "li",
      {},
      make("a", { href: url(id) }, place),
      make("p", {}, ...excerpt(text, terms)),
    );
  });
  const count = found.length > MOST ? `The best ${MOST} of ${found.length}` : found.length;
  const said = found.length ? `${count} found.` : `Nothing found for “${query}”.`;
  one("article [role=status]").textContent = query && said;
  one("#search-results").replaceChildren(...rows);
  history.replaceState(null, "", `?${new URLSearchParams({ q: query })}`);
}

box.value = new URLSearchParams(location.search).get("q") ?? "";
box.addEventListener("input", show);
box.form?.addEventListener("submit", (event) => event.preventDefault());
show();

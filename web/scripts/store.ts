// Progress in the browser: the records of firm/course/learner/records.py, one to a storage key.
// Nothing is read, changed and written back, so two tabs cannot undo each other.
import { built, make } from "./site";

export type Work = Record<"id" | "kind" | "at" | "text" | "status" | "edition", string>;
export type DrillAnswer = { drill: string; at: string; rating: number };
export type Records = { work: Work[]; drills: DrillAnswer[] };

const PREFIX = "signal-combination/1/";
const FIELDS = {
  work: ["id", "kind", "at", "text", "status", "edition"],
  drills: ["drill", "at", "rating"],
};
const unsaved = new Set<string>(); // what the browser refused, so that it can still be exported

const keyOf = (list: keyof Records, record: Work | DrillAnswer) =>
  `${PREFIX}${list}/${JSON.stringify(record, FIELDS[list])}`;

function keys(): string[] {
  try {
    return [...Object.keys(localStorage), ...unsaved];
  } catch {
    return [...unsaved];
  }
}

function read<List extends keyof Records>(list: List): Records[List] {
  const start = `${PREFIX}${list}/`;
  return keys()
    .filter((key) => key.startsWith(start))
    .map((key) => JSON.parse(key.slice(start.length)))
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

function write(key: string, replacing?: string) {
  if (replacing) unsaved.delete(replacing);
  try {
    localStorage.setItem(key, "");
    if (replacing && replacing !== key) localStorage.removeItem(replacing);
  } catch {
    unsaved.add(key);
    if (document.querySelector(".not-saved")) return;
    const warning = "This browser's storage is full or turned off, so new work is not being kept. ";
    const rescue = make("button", { onclick: download }, "Export my progress");
    document.body.append(make("p", { className: "not-saved", role: "alert" }, warning, rescue));
  }
}

/** Oldest first. */
export const work = () => read("work");
export const drills = () => read("drills");
export const versions = (id: string, kind: string) =>
  work().filter((found) => found.id === id && found.kind === kind);

export function save(fields: Partial<Work> & Pick<Work, "id" | "kind">, replacing?: Work): Work {
  // Another device's clock may be ahead, and what was typed last must still come last.
  const newest = Date.parse(versions(fields.id, fields.kind).at(-1)?.at ?? "") || 0;
  const at = new Date(Math.max(Date.now(), newest + 1)).toISOString();
  const record = { at, text: "", status: "", edition: "", ...fields };
  write(keyOf("work", record), replacing && keyOf("work", replacing));
  return record;
}

/** Return how many of the records were new. */
export function merge(records: Records): number {
  const known = new Set(keys());
  const fresh = [
    ...records.work.map((record) => keyOf("work", record)),
    ...records.drills.map((record) => keyOf("drills", record)),
  ].filter((key) => !known.has(key));
  for (const key of fresh) write(key);
  return fresh.length;
}

export function table(records: Records) {
  return { format: built.file.format, version: built.file.version, ...records };
}

export function download() {
  const text = JSON.stringify(table({ work: work(), drills: drills() }), null, 1);
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  make("a", { href, download: "signal-combination-progress.json" }).click();
}

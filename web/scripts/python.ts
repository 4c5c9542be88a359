// The page's side of Python: start it when first wanted, and replace it if it hangs or dies.
import { isServed, live } from "./site";

const GRACE = 3; // seconds past its own time limit, before Python is ended from outside

/** The learner's code ended Python, or had to be ended with it. */
export class Stopped extends Error {}

const NOT_SERVED =
  "Python cannot start in a page that is opened as a file. Run “make serve” in the course's " +
  "folder and open the address that it prints, or use the worksheet.";
const NOT_LOADED =
  "Python did not load. Check your connection, reload the page and try again. Your work is kept.";

let worker: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Jobs run one at a time. ``stop`` ends this one alone, whether it is running or waiting. */
export function ask<Reply>(
  job: string,
  fields: object,
  numpy = false,
  stop?: AbortSignal,
): Promise<Reply> {
  const reply = queue.then(() => send(JSON.stringify({ job, ...fields }), numpy, stop));
  queue = reply.catch(() => {});
  return reply.then(JSON.parse);
}

function send(request: string, numpy: boolean, stop?: AbortSignal): Promise<string> {
  if (stop?.aborted) return Promise.reject(stop.reason);
  if (!isServed) return Promise.reject(new Error(NOT_SERVED));
  worker ??= new Worker(live("python.js"), { type: "module" });
  const python = worker;
  let watchdog = 0;
  return new Promise<string>((resolve, reject) => {
    const end = (error: Error) => {
      python.terminate();
      worker = undefined;
      reject(error);
    };
    if (stop) stop.onabort = () => end(stop.reason);
    python.onerror = () => end(new Error(NOT_LOADED));
    python.onmessage = ({ data }) => {
      clearTimeout(watchdog);
      if (data.alarm) {
        const late = new Stopped(`It was still running after ${data.alarm} seconds.`);
        watchdog = window.setTimeout(end, 1000 * (data.alarm + GRACE), late);
      } else if (data.failed) {
        const why = `It stopped Python: ${data.why.trim().split("\n").at(-1)}`;
        end(data.failed === "loading" ? new Error(NOT_LOADED) : new Stopped(why));
      } else if (data.reply) resolve(data.reply);
    };
    python.postMessage({ request, numpy });
  }).finally(() => {
    clearTimeout(watchdog);
    if (stop) stop.onabort = null;
  });
}

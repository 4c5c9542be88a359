// Python, off the page's thread. It gets one request at a time from ../python.ts.
import type { loadPyodide, PyodideAPI } from "pyodide";

const here = (name: string) => new URL(name, import.meta.url).href;
const plainFetch = fetch;

async function fetched(name: string): Promise<Response> {
  const response = await plainFetch(here(name));
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response;
}

// Not every static host compresses WebAssembly, so it is stored compressed and opened here.
const wasm = fetched("pyodide.wasm.bin");
self.fetch = async (url, options) => {
  if (!String(url).endsWith(".wasm")) return plainFetch(url, options);
  const opened = (await wasm).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Response(opened, { headers: { "Content-Type": "application/wasm" } });
};

// Python looks at this buffer as it runs, and a 2 in it interrupts. No other thread could write
// that here, so the buffer reads the clock itself.
let deadline = Number.POSITIVE_INFINITY;
const alarm = {
  get 0() {
    if (performance.now() < deadline) return 0;
    deadline = Number.POSITIVE_INFINITY;
    return 2;
  },
  set 0(_) {},
};

function setAlarm(seconds: number) {
  deadline = seconds ? performance.now() + 1000 * seconds : Number.POSITIVE_INFINITY;
  postMessage({ alarm: seconds });
}

const archive = async (name: string) => (await fetched(name)).arrayBuffer();
const unpack = (pyodide: PyodideAPI, zip: ArrayBuffer) =>
  pyodide.unpackArchive(zip, "zip", { extractDir: "/home/pyodide" });

async function start() {
  const load: typeof loadPyodide = (await import(here("pyodide.mjs"))).loadPyodide;
  const [pyodide, course] = await Promise.all([
    load({ stdLibURL: here("stdlib.zip"), stdin: () => null }),
    archive("course.zip"),
    wasm, // Pyodide would wait for ever if this failed
  ]);
  unpack(pyodide, course);
  pyodide.setInterruptBuffer(alarm as unknown as Uint8Array);
  const page = pyodide.pyimport("web.python");
  page.start(setAlarm);
  return { pyodide, page };
}

const started = start();
let hasNumpy = false;

self.onmessage = async ({ data }: MessageEvent<{ request: string; numpy: boolean }>) => {
  let stage = "loading";
  try {
    const wanted = data.numpy && !hasNumpy ? archive("numpy.zip") : undefined;
    const [{ pyodide, page }, numpy] = await Promise.all([started, wanted]);
    if (numpy) {
      unpack(pyodide, numpy);
      pyodide.runPython("import importlib; importlib.invalidate_caches()");
      hasNumpy = true;
    }
    stage = "running";
    postMessage({ reply: page.respond(data.request) });
  } catch (error) {
    postMessage({ failed: stage, why: String(error) });
  }
};

import Reveal from "reveal.js";
import Notes from "reveal.js/plugin/notes";

new Reveal({
  width: 1280,
  height: 720,
  controls: false,
  hash: true,
  slideNumber: "c/t",
  transition: "none",
  plugins: [Notes],
}).initialize();

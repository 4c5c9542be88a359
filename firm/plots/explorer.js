// Frames are listed with the last slider moving fastest, like the digits of a number.
(box, frames) => {
  const show = () => {
    let frame = 0;
    for (const slider of box.querySelectorAll("input")) {
      const values = JSON.parse(slider.dataset.values);
      frame = frame * values.length + slider.valueAsNumber;
      slider.nextElementSibling.value = values[slider.valueAsNumber];
      slider.setAttribute("aria-valuetext", values[slider.valueAsNumber]);
    }
    box.querySelector("img").src = "data:image/png;base64," + frames[frame];
  };
  box.addEventListener("input", show);
  show();
}

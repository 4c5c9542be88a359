// The one script that every page loads. It is not a module, so that it also runs from a file.
import { setUpDrills } from "./drill";
import { setUpExercises } from "./exercises";
import { setUpProgress } from "./progress";
import { setUpReading } from "./reading";
import { isServed } from "./site";

document.documentElement.classList.add(isServed ? "is-served" : "is-a-file");
setUpReading();
setUpProgress();
setUpExercises();
setUpDrills();

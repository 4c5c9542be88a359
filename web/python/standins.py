"""Stand in for the little that the exercises need of pandas and SciPy, which no page can load."""

import sys
from dataclasses import dataclass
from functools import cache
from types import ModuleType
from typing import Any

from firm.combine import regression
from firm.course.questions import bank
from firm.course.questions.versions import Version, run


@dataclass(frozen=True, repr=False)
class Panel:
    """A planted world's arrays, without their labels."""

    X: Any
    y: Any
    horizon: int = 1
    signals: Any = None

    def __repr__(self) -> str:
        return "Panel({} dates, {} names, {} signals)".format(*self.X.shape)


@cache
def install() -> None:
    import numpy as np

    panel = sys.modules["firm.panel"] = ModuleType("firm.panel")
    vars(panel).update(Panel=Panel)

    # Lesson 14.8 has the learner write this solver, and our answer needs only NumPy.
    ((group, question, part),) = [
        found for found in bank.parts().values() if found[2].name == "nnls"
    ]
    solver = run(Version(group, question).code(part), {"np": np})["nnls"]
    vars(regression).update(non_negative=solver)

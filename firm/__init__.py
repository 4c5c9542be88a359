"""Combine weak trading signals, and find out whether estimated weights are worth their error.

The way from a frame to a verdict. Each layer imports only those above it in this list.

=====================  ==================================================================
``crosssection``       What is done to one date: z-scores and ICs
``moments``            Each date summed up once, which is all that a linear blend needs
``inference``          How far to trust a mean
``combine``            The chapter's sixteen functions, on arrays
``panel``              **Your frames come in**, and become a ``Panel``
``trading``            Positions and costs; beside it, ``overfit`` and ``ensemble``
``rules``              From a date's ``Past`` to its weights
``evaluation``         Rules walk forward, and **the verdict comes out**
``synthmkt``           Worlds whose truth is known; beside it, the real ``datasets``
``experiments``        The lessons' measurements, over many draws
``plots``              Figures, explorers and the report
``course``             Questions, drills, the classroom and the command line
=====================  ==================================================================
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from firm import combine as combine
    from firm import datasets as datasets
    from firm import ensemble as ensemble
    from firm import experiments as experiments
    from firm import inference as inference
    from firm import moments as moments
    from firm import overfit as overfit
    from firm import plots as plots
    from firm import rules as rules
    from firm import synthmkt as synthmkt
    from firm import trading as trading
    from firm._base.arrays import CannotFit as CannotFit
    from firm.combine import stack as stack
    from firm.course.drills.notebook import drill as drill
    from firm.course.questions.checks import check as check
    from firm.course.questions.checks import hint as hint
    from firm.course.questions.checks import preview as preview
    from firm.evaluation.blends import Blend as Blend
    from firm.evaluation.blends import load as load
    from firm.evaluation.cards import card as card
    from firm.evaluation.comparison import Comparison as Comparison
    from firm.evaluation.profiles import profile as profile
    from firm.evaluation.research import ceiling as ceiling
    from firm.evaluation.research import contribution as contribution
    from firm.evaluation.research import redundancy as redundancy
    from firm.evaluation.walkforward import compare as compare
    from firm.panel import Panel as Panel
    from firm.plots.explorer import explore as explore
    from firm.plots.reports import report as report
    from firm.rules.past import Past as Past

# Each name loads on first use, so that importing firm is instant and needs no library.
_MODULES = [
    "combine", "datasets", "ensemble", "experiments", "inference", "moments", "overfit", "plots",
    "rules", "synthmkt", "trading",
]  # fmt: skip
_HOMES = {
    "CannotFit": "_base.arrays",
    "stack": "combine",
    "Panel": "panel",
    "Past": "rules.past",
    "compare": "evaluation.walkforward",
    "Comparison": "evaluation.comparison",
    "Blend": "evaluation.blends",
    "load": "evaluation.blends",
    "card": "evaluation.cards",
    "profile": "evaluation.profiles",
    "ceiling": "evaluation.research",
    "contribution": "evaluation.research",
    "redundancy": "evaluation.research",
    "explore": "plots.explorer",
    "report": "plots.reports",
    "check": "course.questions.checks",
    "hint": "course.questions.checks",
    "preview": "course.questions.checks",
    "drill": "course.drills.notebook",
}

if not TYPE_CHECKING:  # hidden, so that a type checker still catches a misspelt name
    __all__ = sorted([*_MODULES, *_HOMES])

    def __getattr__(name: str) -> Any:
        if name in _MODULES:
            return import_module(f"firm.{name}")
        if name in _HOMES:
            return getattr(import_module(f"firm.{_HOMES[name]}"), name)
        raise AttributeError(f"module 'firm' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__

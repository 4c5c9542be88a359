"""Wherever a rule is taken, it may be given by name or as an object."""

from difflib import get_close_matches
from typing import Any

LONGEST_LABEL = 40


def as_rule(rule: Any, regressors: bool = False) -> Any:
    """Return the rule that a name stands for, or the object itself if it can serve as one."""
    if isinstance(rule, str):
        return _named(rule)
    if isinstance(rule, type):
        raise ValueError(f"the rule {rule.__name__} is a class; pass {rule.__name__}() instead")
    if callable(rule) or (regressors and is_regressor(rule)):
        return rule
    kinds = "a name, a function of a Past or a regressor" if regressors else "a name or a function"
    raise ValueError(f"a rule here must be {kinds}, not {rule!r}")


def as_rules(bases: Any) -> tuple[Any, ...]:
    """Return the one or more rules that another is made of."""
    alone = isinstance(bases, str) or callable(bases)
    rules = tuple(map(as_rule, [bases] if alone else bases))
    if not rules:
        raise ValueError('bases must be one or more rules, such as ["ic", rules.Ridge()]')
    return rules


def is_regressor(rule: Any) -> bool:
    return hasattr(rule, "fit") and hasattr(rule, "predict")


def label_for(rule: Any) -> str:
    """Return what to call a rule that was given no label."""
    if isinstance(rule, str):
        return rule
    label = getattr(rule, "__name__", repr(rule))
    readable = len(label) <= LONGEST_LABEL and " at 0x" not in label
    return label if readable else type(rule).__name__


def by_label(rule: Any, signals: Any) -> Any:
    """Tie what a rule was told by position to these labels, so that it can run on fewer signals."""
    return rule._by_label(signals) if hasattr(rule, "_by_label") else rule


def _named(name: str) -> Any:
    from firm.rules import WITH_COSTS  # here, because the rules that it lists import this file

    if name not in WITH_COSTS:
        near = get_close_matches(name.lower(), WITH_COSTS, n=1)
        hint = f" (did you mean {near[0]!r}?)" if near else ""
        raise ValueError(f"unknown rule {name!r}{hint}; choose from {', '.join(WITH_COSTS)}")
    return WITH_COSTS[name]

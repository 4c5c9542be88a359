"""Read an answer in whichever way a learner typed it."""

import re
import unicodedata
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

LONGEST = 1000  # characters or entries; no answer comes near it
NUMBER = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d{1,3})?"


class Unreadable(ValueError):
    """The answer is not of the kind asked for. The message says why."""


def is_blank(answer: object) -> bool:
    """Is this ``None``, ``...``, empty text, or a list that still holds nothing else?"""
    if isinstance(answer, str):
        return answer.strip(" \t\n.…") == ""
    if isinstance(answer, list | tuple):
        return all(map(is_blank, answer))
    return answer is None or answer is ...


def read_numbers(answer: Any, count: int = 1) -> list[float]:
    """Return the numbers in an answer, of which ``count`` are expected.

    >>> read_numbers("3.5%"), read_numbers("0,035"), read_numbers("3/4; 0,25; 0", 3)
    ([0.035], [0.035], [0.75, 0.25, 0.0])
    """
    if isinstance(answer, str):
        return [_from_text(piece) for piece in _pieces(answer, count)]
    if isinstance(answer, set | frozenset):
        raise Unreadable("A set has no order. Use a list, in square brackets.")
    if isinstance(answer, Mapping):
        answer = list(answer.values())
    if (size := getattr(answer, "size", 0)) > LONGEST:
        raise Unreadable(f"That holds {size} numbers, and the question asks for {count}.")
    if hasattr(answer, "to_numpy"):
        answer = answer.to_numpy()
    if hasattr(answer, "tolist"):
        answer = answer.tolist()
    if isinstance(answer, list | tuple):
        return [number for entry in answer for number in read_numbers(entry)]
    if is_blank(answer):
        raise Unreadable("Some entries are still blank.")
    try:
        if not isinstance(answer, bool):
            return [float(answer)]
    except (TypeError, ValueError, OverflowError):
        pass
    raise Unreadable(f"The answer should be a number, and this is a {type(answer).__name__}.")


def read_letter(answer: object, letters: str) -> str:
    """Return the option that an answer like ``"b"``, ``"(B)"`` or ``"B. Its whole text"`` names."""
    if isinstance(answer, list | tuple) and len(answer) == 1:
        answer = answer[0]
    text = _normal(answer) if isinstance(answer, str) else ""
    letter = re.sub(r"(?s)^(\(?\w[.):])\s.{12,}", r"\1", text).strip("()[].:'\" ").upper()
    if letter not in set(letters):
        raise Unreadable(f'Answer with one letter in quotes, from "A" to "{letters[-1]}".')
    return letter


def without_name(text: str, name: str) -> str:
    """Return the answer in a field where someone typed ``name = answer``."""
    return re.sub(rf"^\s*{name}\s*=", "", text)


def straightened(code: str) -> str:
    """A phone's keyboard puts in curly quotes, and a copied page spaces that do not break."""
    return code.translate(str.maketrans("“”\u2018’\xa0−", "\"\"'' -"))


def _normal(text: str) -> str:
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞⁰¹²³⁴-⁹⁻])", "?", text)  # 1½ must not become 11/2
    text = unicodedata.normalize("NFKC", text).translate(
        str.maketrans("−–⁄", "--/", "\ufeff\u200b")
    )
    return text.strip().lower()


def _pieces(text: str, count: int) -> list[str]:
    if len(text) > LONGEST:
        raise Unreadable("That is too long to be an answer.")
    text = _normal(text).strip("[]'\" ")
    text = (text if "(" in text.lstrip("(") else text.strip("[]()'\" ")).removesuffix(".")
    text = re.sub(r"\s*/\s*", "/", re.sub(r"\s*(%|per ?cent)", "%", text))
    text = re.sub(r"^([-+])\s+", r"\1", text)
    pieces = re.split(r"\s*;\s*|\s*,\s+|\s+,\s*|\s+", text.rstrip(",;"))
    # With no spaces, "0.75,0.25" is a list; "0,035" is one number unless a list was asked for.
    if len(pieces) == 1 and count > 1:
        return pieces[0].split(",")
    return pieces


def _from_text(text: str) -> float:
    found = re.fullmatch(rf"({NUMBER})(?:/({NUMBER}))?(%?)", text)
    if not found:
        raise Unreadable(f"{text[:40]!r} is not a number. Write it like 0.125, 12.5% or 1/8.")
    top, bottom = found[1], found[2] or "1"
    for side in (top, bottom):
        if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", side):
            raise Unreadable(
                f"{side} could mean {side.replace(',', '')} or {side.replace(',', '.')}. "
                "Write whichever you meant."
            )
    try:
        value = Fraction(top.replace(",", ".")) / Fraction(bottom.replace(",", "."))
        return float(value / 100 if found[3] else value)
    except (ZeroDivisionError, OverflowError):
        raise Unreadable(f"{text[:40]!r} is not a finite number.") from None

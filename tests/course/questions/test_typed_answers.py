"""Answers as people really type them, and functions as they really go wrong."""

import signal
import time
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import firm
from firm.course.questions import bank, functions
from firm.course.questions.text import plain


@pytest.mark.parametrize(
    "answer",
    [0.035, 0.0351, np.float32(0.035), np.array(0.035), [0.035], "3.5%", "0,035", " 3,5 % ", ".035",
     "3.5e-2", "\uff17/\uff1200", Fraction(7, 200), Decimal("0.035"), pd.Series([0.035]), "0.035."],
)  # fmt: skip
def test_one_number(answer):
    assert firm.check("14.1a", answer)


@pytest.mark.parametrize(
    "answer",
    [[0.75, 0.25, 0], (0.75, 0.25, 0.0), np.array([[0.75], [0.25], [0]]), ["3/4", "¼", "0"],
     pd.Series([0.75, 0.25, 0], list("cba")), {"a": 0.75, "b": 0.25, "c": 0}, "0.75, 0.25, 0",
     "0.75,0.25,0", "0,75; 0,25; 0", "[75% 25% 0%]", "(3 / 4, 1 / 4, 0)"],
)  # fmt: skip
def test_a_list_of_numbers(answer):
    assert firm.check("14.2a", answer)


@pytest.mark.parametrize("answer", [None, ..., "", "...", [..., ..., ...], []])
@pytest.mark.parametrize("part", ["14.1a", "14.2a", "14.3", "14.5a"])
def test_not_attempted(part, answer, capsys):
    assert not firm.check(part, answer)
    assert "not attempted" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("part", "answer", "reason"),
    [
        ("14.1a", 0.02, "as if blending gained nothing"),
        ("14.1a", 0.063, "ignores the correlation"),
        ("14.1a", 3.5, "percentage"),
        ("14.1a", "−0.035", "sign"),
        ("14.1a", float("nan"), "NaN"),
        ("14.1a", (0, 35), "decimal point"),
        ("14.1a", "1,200", "could mean 1200 or 1.200"),
        ("14.1a", "1/0", "not a finite number"),
        ("14.1a", "1e999", "not a finite number"),
        ("14.1a", "1½", "not a number"),
        ("14.1a", "__import__('os')", "not a number"),
        ("14.1a", True, "bool"),
        ("14.1a", len, "should be a number"),
        ("14.1a", np.zeros((500, 500)), "250000 numbers"),
        ("14.2a", [0.75, 0.25], "asks for 3 numbers"),
        ("14.2a", [0.25, 0.75, 0], "order"),
        ("14.2a", [0.75, 0.4, 0], "entry 2"),
        ("14.2a", [0.75, ..., ...], "still blank"),
        ("14.2a", {0.75, 0.25, 0}, "no order"),
        ("14.4b", 0.0301, "better signal earns alone"),
        ("14.3", "AB", "one letter"),
        ("14.3", 1, "one letter"),
        ("14.5b", 0.03, "function itself"),
        ("14.5b", lambda a, b, c: np.nan, "NaN"),
        ("14.5b", lambda a, b, c: [a, b], "a single number is due"),
        ("14.5b", lambda a, b, c: "soon", "not a str"),
        ("14.5b", lambda a, b: a, "TypeError"),
        ("14.5b", lambda a, b, c: 1 // 0, "ZeroDivisionError in <lambda>, at line"),
        ("14.5b", lambda a, b, c: a * b, "such as rho1="),
        ("14.5a", lambda a, b, c: np.subtract(b, c * a, out=b), "changes its input"),
        ("14.5a", lambda a, b, c: a + b, "still correlated"),
    ],
)
def test_wrong_with_the_reason(part, answer, reason):
    verdict = firm.check(part, answer)
    assert verdict.status == "wrong"
    assert reason in verdict.message


def test_a_letter_in_any_dress():
    letter = bank.find("14.3")[2].right_letter()
    assert all(firm.check("14.3", form) for form in [letter.lower(), f" ({letter}) ", f"{letter}."])


@pytest.mark.parametrize("label", ["14.1A", " 14.1 a", "Exercise 14.1(a)", "14_1a", "14.1.a"])
def test_a_part_in_any_dress(label):
    assert firm.check(label, 0.035).id == "14.1a"


@pytest.mark.parametrize(
    ("label", "says"), [("14.1", "14.1a, 14.1b"), ("weekned.5a", "weekend.5a")]
)
def test_an_unknown_part(label, says):
    with pytest.raises(ValueError, match=says):
        firm.check(label, 1)


@pytest.mark.parametrize("threads", [True, False])
def test_an_endless_function_is_stopped(threads, monkeypatch, request):
    if not threads:
        request.getfixturevalue("no_threads")

    def endless(a, b, c):
        while True:
            with suppress(Exception):
                a += 0

    monkeypatch.setattr(functions, "PATIENCE", 0.2)
    assert "still running after 0.2 seconds in endless" in firm.check("14.5b", endless).message
    exec("def on_one_line(a, b, c):\n    while True: pass", names := {})
    assert "still running" in firm.check("14.5b", names["on_one_line"]).message


def test_the_time_limit_holds_in_a_background_job(monkeypatch, request):
    def slow(a, b, c):
        for _ in range(500):
            time.sleep(0.01)

    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    monkeypatch.setattr(functions, "PATIENCE", 0.2)
    assert "still running" in firm.check("14.5b", slow).message
    assert signal.getsignal(signal.SIGINT) == signal.SIG_IGN


def test_borrowing_from_firm_is_seen_through_a_try():
    def equal(K):
        with suppress(BaseException):
            return firm.combine.equal(K)
        return np.full(K, 1 / K)

    assert "yourself" in firm.check("build.2a", equal).message


def test_hints_get_stronger_and_then_point_to_the_solution(capsys):
    for _ in range(3):
        firm.hint("14.4a")
    shown = capsys.readouterr().out
    assert (shown.count("Hint 1 of 2"), shown.count("Hint 2 of 2")) == (1, 2)
    assert "notebooks/14_09_exercises.ipynb" in shown


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"$\frac{a + b}{2c}$", "(a + b)/(2c)"),
        (r"$\sqrt{\rho^\top C^{-1}\rho}$", "√(ρᵀC⁻¹ρ)"),
        (r"$C^{-1/2}$", "C^(-1/2)"),
        (r"$\rho/\sqrt c$", "ρ/√c"),
        ("`a * b * c` and *this*", "`a * b * c` and this"),
    ],
)
def test_formulas_as_plain_text(latex, text):
    assert plain(latex) == text

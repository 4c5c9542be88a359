"""Every question: its solution passes, and each listed mistake fails with its own feedback."""

import re
from contextlib import nullcontext

import numpy as np
import pytest

from firm import combine, experiments
from firm.course.questions import bank, functions
from firm.course.questions.checks import mark
from firm.course.questions.text import plain
from firm.course.questions.typed import read_numbers
from firm.course.questions.versions import Version, run

PARTS = {part_id: part for part_id, (_, _, part) in bank.parts().items()}


def of_kind(*kinds):
    return pytest.mark.parametrize("part_id", [k for k, p in PARTS.items() if p.kind in kinds])


def test_the_chapters_questions_are_all_there():
    assert [q.id for q in bank.sets()["exercises"].questions] == [f"14.{k}" for k in range(1, 9)]
    assert [q.id for q in bank.sets()["weekend"].questions] == [
        f"weekend.{k + 1}" for k in range(20)
    ]


def test_no_two_answers_share_a_name():
    names = [part.name for part in PARTS.values()]
    assert [name for name in names if names.count(name) > 1] == []


@of_kind("number", "function")
def test_each_mistake_fails_with_its_own_feedback(part_id):
    version, part = Version.of(part_id)
    assert part.mistakes
    for answer, says in version.wrong_answers(part):
        verdict = mark(part_id, answer)
        assert (verdict.status, verdict.message) == ("wrong", plain(says))


@of_kind("number")
def test_sensible_rounding_passes_and_a_near_miss_fails(part_id):
    version, part = Version.of(part_id)
    true = np.array(read_numbers(version.answer(part)))
    assert len(true) == part.shape.count("...")
    for decimals in range(part.decimals, part.decimals + 3):
        assert mark(part_id, true.round(decimals))
    assert not mark(part_id, true + 1.6 * 10.0**-part.decimals)


@of_kind("function")
def test_a_function_passes_only_if_it_does_the_work(part_id):
    version, part = Version.of(part_id)
    solution = version.answer(part)
    assert mark(part_id, solution)
    assert "same value" in mark(part_id, lambda *args: 0.03).message
    assert mark(part_id, run(version.opening(part), {})[part.name]).status == "not attempted"


@of_kind("function")
def test_an_unforeseen_mistake_gets_a_verdict_whatever_the_arguments(part_id):
    version, part = Version.of(part_id)
    solution = version.answer(part)

    def spoilt(result):
        return [*map(spoilt, result)] if isinstance(result, list | tuple) else result * 1.37 + 0.11

    assert mark(part_id, lambda *args: spoilt(solution(*args))).status == "wrong"


def test_a_count_must_be_whole():
    assert [bool(mark("geometry.1a", x)) for x in (19, 19.0, 18.9, 19.1)] == [1, 1, 0, 0]


def test_an_option_pasted_whole_is_read_as_its_letter():
    for letter, (text, _) in PARTS["14.3a"].lettered().items():
        assert mark("14.3a", f"{letter}. {text}") == mark("14.3a", letter)


@of_kind("choice")
def test_one_option_is_right_and_each_has_its_own_feedback(part_id):
    part = PARTS[part_id]
    verdicts = [mark(part_id, letter) for letter in part.lettered()]
    assert sum(map(bool, verdicts)) == 1
    assert len({verdict.message for verdict in verdicts}) == len(verdicts) >= 3
    assert part.write
    assert len(part.points) >= 2


def test_neither_length_nor_letter_gives_the_right_option_away():
    choices = [part for part in PARTS.values() if part.kind == "choice"]
    lengths = [[len(text) for text, _ in part.options] for part in choices]
    assert np.mean([row[0] > max(row[1:]) for row in lengths]) <= 0.45
    assert max(np.mean([p.right_letter() == k for p in choices]) for k in "ABCD") <= 0.45


@of_kind("number")
def test_no_hint_or_feedback_holds_the_answer(part_id):
    version, part = Version.of(part_id)
    told = " ".join(map(version.fill, [*part.hints, *(m.says for m in part.mistakes)]))
    answers = {f"{x:.{part.decimals}f}" for x in read_numbers(version.answer(part)) if x % 1}
    assert not answers & set(re.findall(r"\d+\.\d+", told))
    assert len(part.hints) >= 2


@pytest.mark.parametrize(
    ("part_id", "by_hand"),
    [
        ("14.1a", 0.2 / 32.5**0.5),
        ("14.1b", 0.04),
        ("14.2a", [0.75, 0.25, 0]),
        ("14.2b", [13 / 24, 7 / 24, 1 / 6]),
        ("14.4a", [0.8, 0.2]),
        ("14.4b", 0.0306),
        ("14.4c", 0.0289),
        ("14.6b", 29.7),
        ("14.8b", 0.0577),
        ("geometry.1a", 19),
        ("geometry.1b", 1 / 2.6**2),
        ("weights.1a", [25 / 73, 48 / 73]),
        ("weights.1b", 0.61**0.5),
        ("regularisation.1a", 160),
        ("stacking.1a", 34),
        ("priors.3a", 0.04),
        ("priors.3b", 0.032),
        ("priors.4a", 0.014),
        ("regimes.1a", 0.688),
        ("regimes.1b", 25 / 27),
        ("models.3a", 0.25),
        ("experts.1a", 0.017),
        ("experts.1b", 0.016**0.5),
        ("orthogonalisation.1a", [0.002 / 0.6, 0.032 / 0.96**0.5]),
    ],
)
def test_answers_worked_out_by_hand(part_id, by_hand):
    assert mark(part_id, by_hand)


def test_the_weekend_agrees_with_the_experiments():
    for world, letter in [("stable", "a"), ("drifting", "b")]:
        full = experiments.results(world)["out of sample"]
        small = experiments.small_universe(world)
        assert mark(f"weekend.5{letter}", full[["equal", "ic", "oracle"]])
        assert mark(f"weekend.11{letter}", small["ic"] - small["equal"])
        assert mark(
            f"weekend.10{chr(ord(letter) + 1)}", small.loc[12, ["equal", "hindsight", "ic"]]
        )
    assert mark("weekend.14a", experiments.orthogonalised()["ic"].drop("raw"))
    assert mark("weekend.2", experiments.geometry().loc[40, ["formula", "measured"]])


@pytest.mark.parametrize("name", combine.__all__)
def test_the_build_agrees_with_firm_and_refuses_to_borrow_from_it(name, monkeypatch):
    (part,) = [p for q in bank.sets()["build"].questions for p in q.parts if p.name == name]
    assert "yourself" in mark(part.id, getattr(combine, name)).message
    monkeypatch.setattr(functions, "calls_to", lambda _: nullcontext())
    assert mark(part.id, getattr(combine, name))

"""Where exactly right ends and wrong begins, and what is said on each side."""

import numpy as np
import pytest

import firm
from firm.course.questions import bank, checks, functions
from firm.course.questions.checks import mark
from firm.course.questions.numbers import fault_in_numbers
from firm.course.questions.versions import Version

CLOSE = "Close, but not to three decimals"


@pytest.mark.parametrize(
    ("answer", "truth", "decimals", "slack", "said"),
    [
        (0.031, 0.03055, 3, 0, None),
        (0.0304, 0.03055, 3, 0, None),
        (0.030, 0.03055, 3, 0, CLOSE),
        (0.0302, 0.03055, 3, 0, CLOSE),
        (0.0308, 0.03051, 3, 0, CLOSE),
        (0.032, 0.030, 3, 0.002, None),
        (0.033, 0.030, 3, 0.002, ""),
        (0.01, 0.0062, 3, 0, ""),
        (0.036, 0.0305, 3, 0, ""),
        (0.33, 0.305, 3, 0, ""),
        (0.4, 0.44, 2, 0, "Close, but not to two decimals"),
        (4, 4.4, 1, 0, ""),
        (19, 19, 0, 0, None),
        (19.1, 19, 0, 0, "Give a whole number"),
        (19.1, 19, 0, 1, None),
        (19.3, 19.4, 0, 0, None),
        ([2, 19.3], [2, 19.4], 0, 0, None),
        (2.01, 2, 1, 0, None),
        (50.5, 0.505, 3, 0, "That looks like a percentage"),
        ([0.5, 9, 0.1], [0.5, 0.3, 0.1], 2, 0, "Look again at entry 2."),
        ([9, 0.3, 9], [0.5, 0.3, 0.1], 2, 0, "Look again at entries 1, 3."),
        ([9, 8], [0.5, 0.3], 2, 0, ""),
        ([0.5, 0.01], [0.5, 0.0062], 3, 0, "Look again at entry 2."),
    ],
)
def test_a_number(answer, truth, decimals, slack, said):
    fault = fault_in_numbers(answer, truth, decimals, slack)
    assert fault.startswith(said) if said else fault == said


@pytest.mark.parametrize(
    ("part", "answer", "said"),
    [
        ("14.1a", [1, 2], "The question asks for 1 number, and that is 2."),
        ("14.1a", (1, 2, 3), "The question asks for 1 number, and that is 3."),
        ("14.2a", (1, 2), "The question asks for 3 numbers, and that is 2."),
        ("14.4a", [1], "The question asks for 2 numbers, and that is 1."),
        ("14.2a", [1, 2, np.inf], "That is NaN or infinite."),
        ("14.1a", 7, "We do not recognise this mistake."),
    ],
)
def test_the_count_of_numbers(part, answer, said):
    message = mark(part, answer).message
    assert message.startswith(said)
    assert "comma" not in message


def spoilt(part_id, spoil):
    version, part = Version.of(part_id)
    return mark(part_id, lambda *args: spoil(np.array(version.answer(part)(*args), dtype=float)))


def first_entry(value):
    def spoil(result):
        result.flat[0] = value
        return result

    return spoil


@pytest.mark.parametrize(
    ("part", "spoil", "said"),
    [
        ("14.5b", lambda r: r * (1 + 1e-6), ""),
        ("14.5b", lambda r: r + 0j, ""),
        (
            "14.5b",
            lambda r: r * 1.01 + 0.001,
            "It is wrong on 12 of 12 random inputs, such as rho1",
        ),
        ("14.5b", lambda r: r * 0 + 0.25, "It returns the same value"),
        ("14.5b", lambda r: r + 1, "There it returns"),
        ("14.5b", lambda r: None, "returns nothing yet"),
        ("14.5b", lambda r: ..., "returns nothing yet"),
        ("build.3c", lambda r: -r, "every sign is reversed"),
        ("build.3c", lambda r: 3 * r, "the proportions are right"),
        ("build.3c", first_entry(9), "There 1 of the"),
        ("build.3c", lambda r: r + 1, "entries are wrong"),
        ("build.3c", first_entry(np.inf), "NaN or infinity"),
        ("build.3c", lambda r: r[1:], "It returns an array of shape"),
        ("build.3c", lambda r: [r, r[1:]], "wrong number of entries"),
    ],
)
def test_a_function(part, spoil, said):
    verdict = spoilt(part, spoil)
    assert bool(verdict) == (said == "")
    assert said in verdict.message


def test_a_function_that_is_wrong_on_one_input_in_twelve_is_wrong():
    calls = iter(range(99))
    assert "wrong on 1 of 12" in spoilt("14.5b", lambda r: r + (next(calls) == 7)).message


def test_how_a_wrong_function_is_described():
    right = [np.array([1.0, 2, 0])]
    for mine, said in [
        ([1, 2.5, 0], "There 1 of the 3 entries are wrong."),
        ([2, 4, 0], "There 2 of the 3 entries are wrong."),
        ([-1, -2, 1], "There every sign is reversed."),
        ([0, 0, 1], "There 3 of the 3 entries are wrong."),
    ]:
        assert functions._how_it_differs([np.array(mine)], right) == said
    shown = [functions._brief(np.full(n, 0.12345678)) for n in (1, 6, 7)]
    assert shown == ["[0.1235]", str([0.1235] * 6), "an array of shape (7,)"]


def test_every_piece_of_a_result_must_agree_within_the_slack():
    one, two = np.ones(2), np.full(3, 2.0)
    assert not functions._same([one, two], [one, two + 1])
    assert functions._same([one + 0.009, two], [one, two], slack=0.01)
    assert not functions._same([one + 0.011, two], [one, two], slack=0.01)


def test_a_listed_mistake_is_named_only_if_it_fits_every_input():
    version, part = Version.of("14.5b")
    mistaken, says = next(version.wrong_answers(part))
    calls = iter(range(99))
    assert mark("14.5b", mistaken).message == checks.plain(says)
    assert "of 12" in mark("14.5b", lambda *args: mistaken(*args) + (next(calls) == 7)).message


def test_only_the_right_option_earns_the_key_points():
    part = bank.find("14.3")[2]
    verdicts = {letter: mark("14.3", letter) for letter in part.lettered()}
    assert [k for k, verdict in verdicts.items() if verdict] == [part.right_letter()]
    assert [k for k, v in verdicts.items() if "these points" in v.message] == [part.right_letter()]
    assert checks.plain(part.options[0][1]) in verdicts[part.right_letter()].message


def test_a_hint_by_its_level(capsys):
    for level, hint in enumerate(bank.find("14.1a")[2].hints, start=1):
        firm.hint("14.1a", level)
        shown = " ".join(capsys.readouterr().out.split())
        assert checks.plain(hint) in shown
        assert ("worked solution" in shown) == (level == 2)
    for level in (0, 3):
        with pytest.raises(ValueError, match="hints 1 to 2"):
            firm.hint("14.1a", level)


@pytest.mark.parametrize(
    ("part", "answer", "said"),
    [
        ("14.1a", "3,5%", "read as 0.035."),
        ("14.3", "b", "read as B."),
        ("14.5b", len, "a function, which will be tried on random inputs."),
        ("14.5b", 3, "this should be a function."),
    ],
)
def test_a_preview_says_how_an_answer_is_read(part, answer, said, capsys):
    firm.preview(part, answer)
    assert capsys.readouterr().out.endswith(f": {said}\n")


@pytest.mark.parametrize(
    ("dress", "said"),
    [
        (lambda x: round(x, 3), "It rounds its result"),
        (lambda x: 100 * x, "It returns a percentage"),
        (lambda x: round(100 * x, 1), "a rounded percentage"),
        (lambda x: f"{x:.1%}", "with no formatting"),
    ],
)
def test_a_right_function_whose_result_is_dressed_up(dress, said):
    version, part = Version.of("14.5b")
    assert said in mark("14.5b", lambda *args: dress(version.answer(part)(*args))).message


def test_a_hint_for_a_whole_question_is_for_its_first_open_part(capsys, monkeypatch):
    monkeypatch.setattr(checks, "latest", {})
    firm.hint("14.1", 1)
    assert "for 14.1a" in capsys.readouterr().out
    firm.check("14.1a", 0.035), firm.hint("14.1", 1)
    assert "for 14.1b" in capsys.readouterr().out


def test_an_edition_follows_the_numbers_and_the_order_of_the_options():
    for part_id, numbers in [("14.1a", {"K": 6}), ("14.3a", {"turn": 1})]:
        (book, part), (other, _) = Version.of(part_id), Version.of(part_id, numbers)
        assert book.edition(part) != other.edition(part)
        assert "changed" not in firm.check(part_id, edition=book.edition(part)).message
        assert "changed" in firm.check(part_id, edition=other.edition(part)).message

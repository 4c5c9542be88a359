"""The store of answers, and the schedule and sittings that are built on it."""

import sqlite3
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from multiprocessing import get_context
from pathlib import Path

import pytest
from fsrs import Card, Rating

import firm
from firm.course.drills import schedule, session
from firm.course.drills.cards import KINDS, Asked, matching, version_of
from firm.course.drills.progress import Answer, Progress
from firm.course.drills.session import Session
from firm.course.questions import bank
from firm.course.questions.typed import Unreadable

START = datetime(2027, 1, 4, tzinfo=UTC)


@pytest.fixture
def clock(monkeypatch):
    """Return a function that moves the time forward."""
    time = [START]
    monkeypatch.setattr(session, "now", lambda: time[-1])
    return lambda **step: time.append(time[-1] + timedelta(**step))


def answer(sitting, asked, right=True):
    """Answer a question and its follow-ups."""
    for step in sitting.steps:
        if part := step.drill.code:
            sitting.answer_code(step, version_of(step.drill).code(part) if right else None)
        elif step.value is None:
            sitting.answer_aloud(step, len(step.points) * right)
        else:
            sitting.answer_number(step, f"{step.value + (not right):.6f}")
    return asked.drill.id


def sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def add_twenty(folder):
    for _ in range(20):
        Progress(folder).add(Answer("ceiling", START, Rating.Good))


def test_drills_that_start_together_lose_nothing(tmp_path):
    with ProcessPoolExecutor(4, get_context("spawn")) as pool:
        list(pool.map(add_twenty, [tmp_path] * 4))
    assert len(Progress(tmp_path).answers()) == 80


def test_format_1_opens_whole_and_retired_questions_do_no_harm(tmp_path):
    sql(
        tmp_path / "progress.sqlite",
        (Path(__file__).parents[2] / "data/progress_1.sql").read_text(),
    )
    progress = Progress(tmp_path)
    assert [(a.drill, a.rating) for a in progress.answers()] == [
        ("ceiling", Rating.Again), ("a-retired-question", Rating.Hard), ("blend-ic", Rating.Good),
    ]  # fmt: skip
    sitting = Session(matching(), progress)
    assert answer(sitting, sitting.next()) == "ceiling"
    assert "seen 2 of" in sitting.summary()
    assert len(progress.answers()) == 4


@pytest.mark.parametrize(
    ("harm", "says"),
    [
        (lambda path: path.write_bytes(b"not a database"), "damaged"),
        (lambda path: path.write_bytes(b"x"), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
        (lambda path: sql(path, "UPDATE answers SET at = 'noon'"), "damaged"),
        (lambda path: sql(path, "DROP TABLE answers"), "damaged"),
        (lambda path: sql(path, "PRAGMA application_id = 7"), "not a file of drill progress"),
        (lambda path: sql(path, "PRAGMA user_version = 2"), "Upgrade"),
    ],
)
def test_a_store_that_cannot_be_read_is_reported_and_left_alone(tmp_path, harm, says):
    add_twenty(tmp_path)
    harm(path := Progress(tmp_path).path)
    before = path.read_bytes()
    with pytest.raises(ValueError, match=says):
        Session(matching(), Progress(tmp_path))
    assert path.read_bytes() == before


def test_a_miss_comes_back_soon_and_a_hit_does_not(tmp_path, clock):
    sitting = Session(matching(), Progress(tmp_path))
    missed, hit = answer(sitting, sitting.next(), right=False), answer(sitting, sitting.next())
    clock(minutes=6)
    assert answer(sitting, sitting.next()) == missed
    assert hit not in [answer(sitting, asked) for asked in iter(sitting.next, None)]
    clock(days=30)
    assert Session(matching(), Progress(tmp_path)).next().drill.id in (missed, hit)


def due_after(hours_apart, answers):
    times = [START + k * timedelta(hours=hours_apart) for k in range(answers)]
    card = schedule.cards([Answer("ceiling", at, Rating.Good) for at in times])["ceiling"]
    return (card.due - times[-1]) / timedelta(days=1)


def test_a_day_is_a_day_even_a_few_minutes_early():
    card = Card(card_id=0)
    for day in range(7):
        card = schedule.FSRS.review_card(card, Rating.Good, START + timedelta(days=day))[0]
    days = (card.due - card.last_review).days
    assert [due_after(hours, 7) for hours in (23, 23.9, 24, 24.1)] == [days] * 4
    assert days > 14


def test_short_gaps_add_up_to_days_and_one_sitting_does_not():
    assert due_after(11, 14) > 10
    assert due_after(0.1, 7) < 5


def test_a_mock_ends_on_time_and_names_the_lessons_to_reread(tmp_path, clock):
    sitting = Session(matching(), Progress(tmp_path), minutes=10, seed=1)
    assert len({drill.topic for drill in sitting.script}) == 8
    answer(sitting, first := sitting.next(), right=False)
    clock(minutes=4)
    second = sitting.next()
    assert "6:00 left" in sitting.heading(second)
    clock(minutes=7)
    answer(sitting, second)
    assert sitting.next() is None
    lessons = [
        bank.sets()[asked.drill.topic].lesson in sitting.summary() for asked in (first, second)
    ]
    assert lessons == [True, False]
    assert "Time is up. You answered 2 of 8 and scored 50%" in sitting.summary()


@pytest.mark.parametrize("typed", ["0.035", "0.0351", "3.5%", "0,035", "7/200", "0.02", "", "..."])
def test_typed_answers_are_read_as_firm_check_reads_them(tmp_path, typed):
    asked = Asked(bank.drills()["blend-ic"], "", "", 0.2 / 32.5**0.5)
    said = Session(matching(), Progress(tmp_path)).answer_number(asked, typed)
    assert said.lower().startswith(firm.check("14.1a", typed).status)


@pytest.mark.parametrize("typed", ["nan", "1,200", "about right", "1 2"])
def test_an_unreadable_answer_costs_nothing(tmp_path, typed):
    sitting = Session([bank.drills()["ceiling"]], Progress(tmp_path))
    with pytest.raises(Unreadable):
        sitting.answer_number(sitting.next(), typed)
    assert Progress(tmp_path).answers() == []


@pytest.mark.parametrize("seed", range(20))
def test_a_mock_draws_on_every_kind_and_ends_with_its_one_piece_of_code(tmp_path, seed):
    kinds = [d.kind for d in Session(matching(), Progress(tmp_path), minutes=40, seed=seed).script]
    assert set(kinds) == set(KINDS)
    assert kinds.index("coding") == 7


def test_a_chain_is_one_question_and_can_be_finished_after_the_bell(tmp_path, clock):
    pool = [d for d in matching(kind="chains") if d.value and all(f.value for f in d.then)]
    sitting = Session(pool, Progress(tmp_path), minutes=1, seed=0)
    sitting.answer_number(sitting.next(), "")
    clock(minutes=2)
    assert Progress(tmp_path).answers() == []
    for number, asked in enumerate(iter(sitting.next, None), start=1):
        assert f"Follow-up {number} of" in sitting.heading(asked)
        sitting.answer_number(asked, f"{asked.value:.6f}")
    assert sitting.scores == [(asked.drill, pytest.approx(number / (number + 1)))]
    assert [a.rating for a in Progress(tmp_path).answers()] == [Rating.Hard]


def test_a_chain_that_is_left_keeps_its_answers_and_comes_back_sooner(tmp_path):
    sitting = Session([d for d in matching(kind="chain") if d.value], Progress(tmp_path))
    sitting.answer_number(asked := sitting.next(), f"{asked.value:.6f}")
    assert "You answered 1 of" in sitting.summary()
    assert [a.rating for a in Progress(tmp_path).answers()] == [Rating.Hard]


def test_code_may_be_tried_again_and_is_timed(tmp_path, clock):
    sitting = Session(matching(kind="coding"), Progress(tmp_path))
    first = sitting.next()
    for code, says in [
        ("", "Write the body"),
        ("def f(:", "SyntaxError"),
        ("x = 1", "no function"),
    ]:
        with pytest.raises(Unreadable, match=says):
            sitting.answer_code(first, code)
    with pytest.raises(Unreadable, match="NameError"):
        sitting.answer_code(first, f"def {first.drill.code.name}(*_): yield oops")
    answer(sitting, first)
    late = sitting.next()
    assert sitting.seconds_left == 60 * late.drill.minutes
    clock(minutes=late.drill.minutes + 1)
    answer(sitting, late)
    sitting.skip(skipped := sitting.next())
    assert answer(sitting, sitting.next(), right=False) != skipped.drill.id
    ratings = [a.rating for a in Progress(tmp_path).answers()]
    assert ratings == [Rating.Good, Rating.Hard, Rating.Again]


def test_filters():
    found = matching(role="MLE", topic="14.4, regularization", difficulty=["1", "medium"])
    assert {drill.topic for drill in found} == {"stacking", "regularisation"}
    assert all("mle" in drill.roles and drill.stars < 3 for drill in found)
    with pytest.raises(ValueError, match="choose from researcher, mle, risk"):
        matching(role="trader")

"""The hidden world: what is planted can be found, and what is hidden cannot."""

import json
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sitting import average, signals_of, with_trap

from firm import combine, trading
from firm.course import challenge
from firm.course.challenge.implied import Reader
from firm.course.challenge.judging import Traded, mark_for, places, traded
from firm.course.challenge.making import secret_of, tables_of
from firm.course.challenge.secret import Secret
from firm.course.challenge.traps import TRAPS
from firm.course.challenge.world import LEVELS, draw

ROOT = Path(__file__).parents[3]
sys.path.append(str(ROOT / "benchmarks"))


def ics(world, label, method="pearson"):
    signal = world.files[label].to_numpy().reshape(world.returns.shape)
    return pd.Series(combine.ic_series(signal, world.returns, method))


@pytest.mark.parametrize("trap", TRAPS)
def test_each_trap_shows_in_the_files_as_its_debrief_says(trap):
    world, secret = with_trap(trap)
    H, (first, *others) = world.level.history, secret.traps[trap]
    ic, history = ics(world, first), tables_of(world)[0]
    wide = history.pivot(index="date", columns="name", values=first)
    alike = history[secret.signals + others * (trap == "duplicate")].corr("spearman")[first]
    found = {
        "leak": lambda: ic[:H].mean() > 0.17 and abs(ic[H:].mean()) < 0.02,
        "duplicate": lambda: len(others) == 4 and alike[others].min() > 0.98,
        "wrong sign": lambda: alike.min() < -0.2 and alike.drop(first).max() < 0.15,
        "late starter": lambda: (wide[: H // 2] == 0).all(axis=None) and ic[H:].mean() > 0.02,
        "dead": lambda: ic[: H // 3].mean() > 0.03 and abs(ic[H:].mean()) < 0.02,
        "wild values": lambda: history[first].kurt() > 50,
        "too fast": lambda: abs(combine.ic_series(wide, wide.shift()).mean()) < 0.02,
        "factor bet": lambda: ic.std() > 0.17,
        "filler": lambda: len(others) == 5 and abs(ic.mean()) < 0.015,
    }
    assert found[trap]()


def test_worlds_are_of_many_kinds():
    worlds = [draw(seed, LEVELS["hard"]._replace(names=5)) for seed in range(40)]
    assert {trap for world in worlds for trap in world.traps} == set(TRAPS)
    assert {len(world.traps) for world in worlds} == {4}
    assert len({(len(world.themes), world.cost) for world in worlds}) > 30
    assert {(w.themes[0].risk > 0, np.ptp(w.themes[0].ic) > 0) for w in worlds} == {
        (risk, drift) for risk in (True, False) for drift in (True, False)
    }


def test_later_rows_say_nothing_of_a_return():
    world, secret = with_trap("leak")
    Z = np.nan_to_num(combine.zscore(np.dstack(list(signals_of(world, secret).values()))))
    y, K = combine.zscore(secret.returns)[:-1].ravel(), Z.shape[2]
    both = np.dstack([Z[:-1], Z[1:]]).reshape(-1, 2 * K)
    today, ahead = (np.linalg.lstsq(both[:, :k], y)[1][0] for k in (K, 2 * K))
    assert today - ahead < K + 4 * np.sqrt(2 * K)  # a chi-square
    assert len(y) - today > 3 * K


def test_an_entry_that_reads_ahead_to_save_costs_is_caught_and_honest_ones_are_not():
    world, secret = with_trap("wild values")
    reader, aim = Reader(secret), pd.DataFrame(average(signals_of(world, secret)))

    def banded(target):
        held = np.array(aim)
        for t in range(1, len(held)):
            held[t] = np.where(np.abs(target[t] - held[t - 1]) > 0.3, held[t], held[t - 1])
        return held

    honest = [aim, aim.rank(axis=1), np.sign(aim), aim.rolling(9, 1).median(), banded(aim.values)]
    honest += [(aim - aim.mean(axis=None)) ** 3, aim.where(aim.abs() > 0.2).ffill().fillna(0)]
    later = aim.shift(-1).fillna(aim)
    cheats = [aim.rolling(5, 1, center=True).mean(), aim + 0.1 * later, banded(later.values)]
    cheats += [aim + 0.3 * aim.shift(-3).fillna(0)]
    assert [reader.fit(np.array(scores)).reads_ahead for scores in honest] == [False] * 7
    assert [reader.fit(np.array(scores)).reads_ahead for scores in cheats] == [True] * 4


def test_weights_and_speed_are_read_back_from_the_scores():
    world, secret = with_trap("duplicate")
    signals, reader = signals_of(world, secret), Reader(secret)
    original, copy, *_ = secret.traps["duplicate"]
    a, b = [s for s in secret.signals if s != original][:2]
    aim = combine.blend(np.dstack([signals[a], signals[b], signals[copy]]), [0.5, -0.2, 0.3])
    fit = reader.fit(trading.positions(aim, rate=0.35))
    found = pd.Series(reader.weights(fit.slopes), secret.signals)
    assert found[[a, b, original]].to_numpy() == pytest.approx([0.5, -0.2, 0.3], abs=0.03)
    assert reader.rate(fit.slopes) == pytest.approx(0.35, abs=0.03)
    assert fit.explained > 0.98


@pytest.mark.parametrize("trap", ["leak", "dead", "wrong sign", "wild values", "filler"])
def test_a_trap_costs_whoever_fell_into_it_and_not_the_oracle(trap):
    world, secret = with_trap(trap)
    reader, oracle = Reader(secret), combine.zscore(secret.rivals[-1])
    bad = average({s: signals_of(world, secret)[s] for s in secret.traps[trap]})

    def cost(scores):
        slopes = reader.fit(scores).slopes
        books = [reader.scores(reader.mended(slopes, trap)), reader.scores(slopes)]
        mended, fitted = (traded(book, secret.returns, secret.cost) for book in books)
        return mended.lead_over(fitted).mean

    assert cost(oracle + 1.5 * np.nan_to_num(combine.zscore(bad))) > 0.5
    assert abs(cost(oracle)) < 0.05


def test_equal_entries_are_tied_and_a_better_one_is_not():
    rng, tied = np.random.default_rng(0), []
    for _ in range(60):
        returns = rng.normal(0.3, 1, 120) + 0.5 * rng.normal(size=(7, 120))
        returns[0] += 0.6
        best, *rest = places([Traded(r, r, r, 0) for r in returns])
        assert best == (1, 1)
        tied += [place == (2, 7) for place in rest]
    assert np.mean(tied) >= 0.93


def test_marks():
    assert [mark_for(sharpe, 1, 3) for sharpe in (-2, 0, 1, 2, 4)] == [0, 2.5, 5, 7.5, 10]
    assert mark_for(1.1, 1, 1.1) == 5.5


def test_care_pays_and_trusting_the_leak_loses():
    """A few of the seeds of benchmarks/challenge.py."""
    from careful import cleaned, fitted

    wins, leaks = [], []
    for seed in range(10_000, 10_006):
        world = draw(seed, LEVELS["hard"])
        secret = secret_of(world, seed, "hard")
        careful = fitted(*cleaned(*tables_of(world)), world.cost, ["net"])["net"]
        own, equal, adaptive, _, oracle = (
            traded(book, secret.returns, secret.cost).sharpe.mean
            for book in [careful, *secret.rivals]
        )
        wins.append(oracle > equal < own)
        leaks += [adaptive < equal] * ("leak" in world.traps)
    assert sum(wins) >= 5
    assert set(leaks) == {True}


def test_the_handout_gives_nothing_away_and_its_starter_trades_as_the_scorer_does(
    tmp_path, monkeypatch
):
    handout = challenge.make(tmp_path)
    secret, texts = Secret.load(tmp_path), {p.name: p.read_text() for p in handout.iterdir()}
    assert sorted(texts) == ["brief.md", "future.csv", "history.csv", "starter.ipynb"]
    assert int(secret.seed) > 2**80
    assert not any(secret.seed in text for text in texts.values())
    assert "next_return" not in texts["future.csv"]
    assert not re.search(r"\bs\d\d\b|&#|[{}]", texts["brief.md"])
    assert f"{secret.cost * 1e4:.0f} basis points" in texts["brief.md"]

    monkeypatch.chdir(handout)
    cells, names = json.loads(texts["starter.ipynb"])["cells"], {}
    exec("\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "code"), names)
    scores = pd.read_csv("entry.csv", index_col=["date", "name"])["score"]
    profits = names["net_returns"](scores, pd.Series(secret.returns.ravel(), scores.index))
    row = challenge.score(tmp_path, "entry.csv").table.loc["entry"]
    assert row["net_sharpe"] == pytest.approx(names["sharpe"](profits))
    ic = scores.unstack().corrwith(pd.DataFrame(secret.returns, secret.dates, secret.names), axis=1)
    assert row["ic"] == pytest.approx(ic.mean())

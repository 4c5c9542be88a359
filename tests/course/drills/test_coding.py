"""Each timed coding drill, against another implementation and through the checker."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import optimize, stats

from firm.course.drills.cards import opening_of, version_of
from firm.course.questions import bank
from firm.course.questions.functions import TRIALS
from firm.course.questions.source import verdict_on_source
from firm.course.questions.verdicts import NOT_ATTEMPTED, WRONG
from firm.course.questions.versions import run

CODING = {name: drill for name, drill in bank.drills().items() if drill.kind == "coding"}
each_drill = pytest.mark.parametrize("drill", CODING.values(), ids=CODING)


def max_drawdown(r):
    spans = combinations(range(len(r) + 1), 2)
    return max(0, *(1 - np.prod(1 + r[start:end]) for start, end in spans))


def rolling_beta(stock, market, window):
    rolling = pd.Series(market).rolling(window)
    return rolling.cov(pd.Series(stock)) / rolling.var()


def banded(target, band):
    def path(aims):
        held = 0
        for aim in aims:
            if abs(aim - held) > band:
                held = aim - band * np.sign(aim - held)
            yield held

    return np.transpose([list(path(aims)) for aims in target.T])


def spearman(x, y):
    return stats.spearmanr(x, y, nan_policy="omit").statistic


def ew_mean(x, half_life):
    return pd.Series(x).ewm(halflife=half_life).mean()


def quantile_spread(signal, r, q):
    def spread(scores, returns):
        top, bottom = (
            pick(scores.count() // q).index for pick in (scores.nlargest, scores.nsmallest)
        )
        return returns[top].mean() - returns[bottom].mean()

    return [spread(pd.Series(s), pd.Series(y)) for s, y in zip(signal, r, strict=True)]


def as_of(times, values, when, max_age):
    asked = pd.DataFrame({"t": when}).sort_values("t").reset_index()
    known = pd.DataFrame({"t": times, "value": values})
    joined = pd.merge_asof(asked, known, on="t", tolerance=max_age, allow_exact_matches=False)
    return joined.sort_values("index")["value"]


def newey_west_t(x, lags):
    options = {"maxlags": lags, "use_correction": False}
    return sm.OLS(x, np.ones(len(x))).fit(cov_type="HAC", cov_kwds=options).tvalues[0]


def capped_weights(score, cap):
    c = optimize.brentq(lambda c: np.minimum(cap, c * score).sum() - 1, 0, 1 / score.min())
    return np.minimum(cap, c * score)


ANOTHER_WAY = {
    "code-max-drawdown": max_drawdown,
    "code-rolling-beta": rolling_beta,
    "code-no-trade-band": banded,
    "code-rank-correlation": spearman,
    "code-weighted-mean": ew_mean,
    "code-quantile-spread": quantile_spread,
    "code-as-of-join": as_of,
    "code-newey-west": newey_west_t,
    "code-capped-weights": capped_weights,
}


def trials(drill, rng):
    """Return one set of arguments, as the checker draws them."""
    drawn = [run(drill.code.trial, {"np": np, "rng": rng, "nth": nth}) for nth in range(TRIALS)]
    return [[values[name] for name in drill.code.arguments.split(", ")] for values in drawn]


def verdict(drill, code):
    return verdict_on_source(code, version_of(drill), drill.code)


def test_every_drill_is_checked():
    assert set(ANOTHER_WAY) == set(CODING)


@each_drill
def test_the_solution_agrees_with_another_implementation(drill):
    solution, rng = version_of(drill).answer(drill.code), np.random.default_rng(0)
    for _ in range(5):
        for args in trials(drill, rng):
            np.testing.assert_allclose(solution(*args), ANOTHER_WAY[drill.id](*args), atol=1e-9)


@each_drill
def test_the_worked_example_is_right(drill):
    given, result = re.search(r"(?s)```text\n(.*)result: (.*?)\n```", drill.ask).groups()
    values = run(f"{given}result = {result}", {"nan": np.nan})
    listed = [values[name] for name in drill.code.arguments.split(", ")]
    args = [np.array(value) if isinstance(value, list) else value for value in listed]
    got = version_of(drill).answer(drill.code)(*args)
    assert np.shape(got) == np.shape(values["result"])
    np.testing.assert_allclose(got, values["result"], atol=5e-4)


@each_drill
def test_the_solution_passes_and_the_opening_is_not_attempted(drill):
    assert verdict(drill, version_of(drill).code(drill.code))
    assert verdict(drill, opening_of(drill)).status == NOT_ATTEMPTED


@each_drill
def test_each_mistake_is_refused_with_its_own_feedback(drill):
    assert 2 <= len(drill.code.mistakes) <= 4
    for mistake in drill.code.mistakes:
        refused = verdict(drill, version_of(drill).code(drill.code, mistake))
        assert (refused.status, refused.message) == (WRONG, mistake.says)


@each_drill
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_every_set_of_trials_tells_the_mistakes_apart_twice_over(drill):
    """The checker's trials are unseeded, so catching a mistake must not rest on one draw."""
    version, rng = version_of(drill), np.random.default_rng(0)
    answers = [version.answer(drill.code), *(f for f, _ in version.wrong_answers(drill.code))]
    for _ in range(15):
        drawn = trials(drill, rng)
        results = [[f(*args) for args in drawn] for f in answers]
        for one, other in combinations(results, 2):
            pairs = zip(one, other, strict=True)
            assert sum(not np.allclose(a, b, rtol=1e-4, equal_nan=True) for a, b in pairs) >= 2


@each_drill
def test_fits_a_phone_and_a_short_round(drill):
    assert 5 <= drill.minutes <= 12
    assert len(drill.code.doc) < 44
    example = drill.ask.split("```")[1]
    assert max(map(len, (example + drill.code.solution).splitlines())) <= 45

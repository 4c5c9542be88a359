"""Each numeric drill, worked out another way from the numbers printed in its question."""

import re
from collections import Counter
from random import Random

import numpy as np
import pytest
from scipy import integrate, optimize, stats
from statsmodels.stats.multitest import multipletests

from firm import combine, trading
from firm.course.drills.cards import KINDS, ROLES, deal
from firm.course.questions import bank
from firm.course.questions.text import plain

NUMERIC = {name: drill for name, drill in bank.drills().items() if drill.kind == "arithmetic"}
IMPACT = trading.Costs(spread=0, fee=0)


def alike(K, c):
    return np.full((int(K), int(K)), c) + (1 - c) * np.eye(int(K))


def ic_of(w, rho, C):
    return np.dot(w, rho) / np.sqrt(np.dot(w, C @ w))


def best_share(rho1, rho2, c):
    def loss(a):
        return -ic_of([a, 1 - a], [rho1, rho2], alike(2, c))

    return optimize.minimize_scalar(loss, bounds=(-2, 3), options={"xatol": 1e-9})


def residual_ic(held, new, c):
    return ic_of([-c, 1], [held, new], alike(2, c))


def first_count(enough):
    return next(n for n in range(1, 10_000) if enough(n))


def posterior_share(tau, e):
    def density(x):
        return np.exp(-((x / tau) ** 2) / 2 - ((tau - x) / e) ** 2 / 2)

    x = np.linspace(-9 * tau, 9 * tau, 2001)
    return integrate.trapezoid(x * density(x)) / integrate.trapezoid(density(x)) / tau


def last_training_day(h, start):
    return combine.time_folds(2 * int(start), 1, gap=int(h) - 1)[0][0][-1]


ANOTHER_WAY = {
    "fundamental-law": lambda ic, N: (
        np.full(12 * int(N), ic).sum() / np.linalg.norm(np.ones(12 * int(N)))
    ),
    "effective-breadth": lambda N, s: 1 / (np.eye(int(N)) + s**2).mean(),
    "turnover-from-persistence": lambda phi: np.sqrt([1, -1] @ alike(2, phi) @ [1, -1]),
    "lag-and-horizon": lambda lag, h, today: last_training_day(lag + h, today),
    "ensemble-error": lambda M, v, c: v * alike(M, c / v).mean(),
    "net-over-gross": lambda K, c: (
        stats.halfnorm.mean(scale=alike(K, c).mean() ** 0.5) / stats.halfnorm.mean()
    ),
    "impact-of-size": lambda bp, times: bp * IMPACT.of(1, times) / IMPACT.of(1, 1),
    "sharpe-standard-error": lambda z, years: (
        z * stats.norm.std(scale=(252 * years) ** -0.5) * 252**0.5
    ),
    "se-of-mean-ic": lambda N, T: np.linalg.norm(np.full(int(T), N**-0.5 / T)),
    "months-for-t": lambda mean, sd, t: first_count(lambda n: mean / (sd / n**0.5) > t - 1e-9),
    "blend-ic": lambda K, rho, c: ic_of(np.ones(int(K)), np.full(int(K), rho), alike(K, c)),
    "ceiling": lambda rho, c: 1e12 * rho / np.sqrt(1e12 + 1e12 * (1e12 - 1) * c),
    "independent-signals": lambda rho, goal: first_count(
        lambda K: ic_of(np.ones(K), np.full(K, rho), np.eye(K)) > goal - 1e-9
    ),
    "effective-signals": lambda K, c: 1 / alike(K, c).mean(),
    "two-signal-weight": lambda *given: best_share(*given).x,
    "uncorrelated-best-ic": lambda a, b: -best_share(a, b, 0).fun,
    "lead-left": lambda lead, half, months: lead * np.exp(-np.log(2) * months / half),
    # The R squared of a regression on noise has a beta distribution.
    "noise-fit": lambda K, rows: stats.beta.mean(K / 2, (rows - K) / 2) ** 0.5,
    "trust-in-estimate": posterior_share,
    "purge-length": last_training_day,
    "residual-ic": residual_ic,
    "adds-nothing-at": lambda held, new: optimize.brentq(
        lambda c: residual_ic(held, new, c), -0.99, 0.99
    ),
    "complete-names": lambda K, percent: stats.binom.pmf(0, K, percent / 100),
    "holm-smallest": lambda n, p: multipletests([p, *[1] * int(n - 1)], method="holm")[1][0],
}


def test_the_bank_is_large_and_every_generator_is_checked():
    files = [*bank.FOLDER.glob("*.toml"), *bank.ROUNDS.glob("*.toml")]
    written = sum(path.read_text().count("[[drill]]") for path in files)
    assert len({drill.ask for drill in bank.drills().values()}) == written
    kinds = Counter(drill.kind for drill in bank.drills().values())
    assert kinds.keys() == KINDS.keys()
    assert kinds >= Counter(concept=40, arithmetic=12, puzzle=25, chain=20, critique=8, coding=8)
    assert set(ANOTHER_WAY) == set(NUMERIC)


@pytest.mark.parametrize("name", NUMERIC)
def test_agrees_with_an_independent_calculation(name):
    dealt = {a.question: a for seed in range(200) for a in deal(NUMERIC[name], Random(seed))}
    assert len(dealt) >= 6
    for question, asked in dealt.items():
        printed = re.findall(r"(?<![\w.])-?\d[\d,]*(?:\.\d+)?", plain(question))
        given = [float(number.replace(",", "")) for number in printed]
        assert asked.value == pytest.approx(ANOTHER_WAY[name](*given), rel=1e-5, abs=1e-6)
        assert not re.search(r"-0(?![.\d])|\d{9}|e-\d", asked.answer), "the working is untidy"


@pytest.mark.parametrize("drill", bank.drills().values(), ids=lambda drill: drill.id)
def test_is_legible_in_a_terminal(drill):
    assert drill.topic in bank.sets()
    assert set(drill.roles) <= set(ROLES)
    for asked in deal(drill):
        text = "\n".join([asked.question, asked.answer, *asked.points])
        code = "".join(re.findall(r"(?s)```.*?```", text))
        assert "$" not in code, "a page would read it as mathematics"
        assert not re.search(r"[\\${}]|<<", plain(re.sub(r"(?s)```.*?```", "", text)))
        assert (asked.value is not None) + (len(asked.points) >= 2) + bool(drill.code) == 1

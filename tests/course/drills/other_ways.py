"""Ways to reach a drill's key without its formula."""

import re
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy import linalg, optimize, stats

from firm.course.drills.cards import deal
from firm.course.questions import bank
from firm.course.questions.text import plain

ERRORS = 4  # how many standard errors a simulation may be out by
UNTIDY = r"-0(?![.\d])|[-+] -\d|\.\d{5}|\de[-+]\d|(?<![\d.,])1 (?:year|month|day|time)s|[\\${}]|<<"


def drills_of(kind):
    return {name: drill for name, drill in bank.drills().items() if drill.kind == kind}


def versions(drill):
    """Deal a drill with every combination of its numbers."""
    for chosen in product(*drill.numbers.values()):
        numbers = {name: [value] for name, value in zip(drill.numbers, chosen, strict=True)}
        yield deal(replace(drill, numbers=numbers))


def printed(asked):
    """Return the numbers that a reader sees in a question."""
    found = re.findall(r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?", plain(asked.question))
    return [(float if "." in number else int)(number.replace(",", "")) for number in found]


def assert_agrees(asked, other):
    """Compare a key with a number, or with an approximation that has its own tolerance."""
    if np.isscalar(other):
        other = pytest.approx(other, rel=1e-5, abs=1e-6)
    assert asked.value == other, asked.question


def assert_tidy(drill):
    dealt = list(versions(drill))
    assert len({tuple(asked.question for asked in steps) for steps in dealt}) >= 6
    for steps in dealt:
        for asked in steps:
            text = plain("\n".join([asked.question, asked.answer, *asked.points]))
            assert not re.search(UNTIDY, text), text


def alike(K, c):
    return np.full((K, K), float(c)) + (1 - c) * np.eye(K)


def three(xy, xz, yz):
    return np.array([[1, xy, xz], [xy, 1, yz], [xz, yz, 1]])


def sample(covariance, rows=None):
    """Return series with means of zero and exactly this covariance, which must be valid."""
    noise = np.random.default_rng(0).normal(size=(rows or len(covariance) + 9, len(covariance)))
    white = np.linalg.qr(noise - noise.mean(axis=0))[0] * len(noise) ** 0.5
    return np.linalg.cholesky(covariance) @ white.T


def with_target(ics, correlations):
    """Return a target and signals that have exactly these correlations."""
    joint = linalg.block_diag(1.0, correlations)
    joint[0, 1:] = joint[1:, 0] = ics
    series = sample(joint)
    return series[0], series[1:]


def slopes(y, *columns):
    return np.linalg.lstsq(np.column_stack([np.ones(len(y)), *columns]), y, rcond=None)[0][1:]


def residual(y, *columns):
    left = y - slopes(y, *columns) @ np.array(columns)
    return left - left.mean()


def r_squared(y, *columns):
    return 1 - residual(y, *columns).var() / y.var()


def correlation(x, y):
    return np.corrcoef(x, y)[0, 1]


def sharpe(returns):
    return returns.mean() / returns.std()


def lowest(loss, low, high):
    return optimize.minimize_scalar(loss, bounds=(low, high), options={"xatol": 1e-10})


def root(f, low, high):
    return optimize.brentq(f, low, high)


def posterior_mean(*evidence):
    """Integrate a product of normal densities, each given as a centre and a spread."""
    reach = max(abs(centre) + 9 * spread for centre, spread in evidence)
    x = np.linspace(-reach, reach, 2001)
    return np.average(x, weights=np.prod([stats.norm.pdf(x, *each) for each in evidence], axis=0))


def standard_error(draws):
    return np.std(draws, ddof=1) / len(draws) ** 0.5


def simulated(draws):
    """Return the mean of independent draws, with a tolerance from its standard error."""
    return pytest.approx(np.mean(draws), abs=ERRORS * standard_error(draws))


def clearly_positive(draws):
    return np.mean(draws) > ERRORS * standard_error(draws)

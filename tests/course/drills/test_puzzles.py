"""Every version of each puzzle, worked out another way from the numbers in its question."""

from itertools import count

import numpy as np
import pytest
from other_ways import (
    alike,
    assert_agrees,
    assert_tidy,
    correlation,
    drills_of,
    lowest,
    posterior_mean,
    printed,
    r_squared,
    root,
    sample,
    sharpe,
    simulated,
    slopes,
    three,
    versions,
    with_target,
)
from scipy import integrate, linalg, stats

PUZZLES = drills_of("puzzle")


def least_eigenvalue(matrix):
    return np.linalg.eigvalsh(matrix)[0]


def duplicated_rows(rows, t, copies):
    x, noise = sample(np.eye(2), rows)
    y = t / (rows - 2) ** 0.5 * x + noise
    before, after = (stats.linregress(np.tile(x, k), np.tile(y, k)) for k in (1, copies))
    assert before.slope / before.stderr == pytest.approx(t)
    # The key ignores the two degrees of freedom that the fit uses.
    return pytest.approx(after.slope / after.stderr, rel=1 / rows)


def reverse_regression(slope, r):
    x, y = sample(alike(2, r))
    y *= slope / slopes(y, x)[0]
    return slopes(x, y)[0]


def third_correlation(a, b):
    return root(lambda c: least_eigenvalue(three(a, b, c)), -1, a * b)


def joint_fit(a, b, c):
    y, x, z = sample(three(a, b, c))
    return r_squared(y, x, z)


def least_joint_r_squared(first, second):
    a, b = first**0.5, second**0.5
    low, high = third_correlation(a, b) + 1e-9, -third_correlation(a, -b) - 1e-9
    assert joint_fit(a, b, low) == pytest.approx(1), "the answer says that one can be reached"
    return lowest(lambda c: joint_fit(a, b, c), low, high).fun


def two_sharpe_ratios(a, b, c):
    x, y = sample(alike(2, c))
    best = -lowest(lambda w: -sharpe(w * (x + a) + (1 - w) * (y + b)), -3, 3).fun
    assert best > max(a, b) + 0.09, "the better of the two would pass for the answer"
    return best


def skill_against_breadth(stocks, ic, markets):
    def year(edge, bets):
        return stats.norm(np.full(bets, edge).sum(), np.linalg.norm(np.ones(bets))).sf(0)

    return root(lambda needed: year(needed, 12 * markets) - year(ic, 4 * stocks), 0, 1)


def noisy_regressor(slope, on_x, on_y):
    x, u, v, rest = sample(np.eye(4))
    return slopes(slope * x + rest + on_y * v, x + on_x * u)[0]


def omitted_variable(a, b, c, times):
    x, z, noise = sample(three(c, 0, 0))
    return slopes(a * x - b * times * z + noise, x)[0]


def skill_and_luck(r, z, years):
    skill, *luck = sample(np.eye(years + 2))
    size = root(lambda s: correlation(s * skill + luck[0], s * skill + luck[1]) - r, 0, 9)
    return z * slopes(size * skill + luck[years], size * skill + luck[0])[0]


def hit_rate(ic):
    def both_positive(x):
        return stats.norm.pdf(x) * stats.norm.sf(0, ic * x, (1 - ic**2) ** 0.5)

    return 2 * integrate.quad(both_positive, 0, 9)[0]


def overlapping_returns(days, lag):
    returns = sample(np.eye(days + lag))
    return correlation(returns[:days].sum(axis=0), returns[lag:].sum(axis=0))


def losing_stretch(annual, vol, months, *table):
    assert stats.norm.sf(table[:4]).round(2).tolist() == list(table[4:])
    draws = np.random.default_rng(0).normal(annual * vol / 12, vol / 12**0.5, (40_000, months))
    return simulated(draws.sum(axis=1) < 0)


def useless_signal(ic, c):
    return joint_fit(ic, 0, c) ** 0.5


def ridge_on_copies(kept, copies):
    y, x = sample(alike(2, 0.3))

    def share(k, penalty):
        columns = np.vstack([np.tile(x, (k, 1)).T, penalty**0.5 * np.eye(k)])
        return np.linalg.lstsq(columns, [*y, *[0] * k], rcond=None)[0].sum() / slopes(y, x)[0]

    return share(copies, root(lambda penalty: share(1, penalty) - kept, 0, 1e4))


def part_and_whole(mine, everyone):
    profits = sample(np.eye(everyone))
    return correlation(profits[:mine].sum(axis=0), profits.sum(axis=0))


def pooled_correlation(r, higher, lower):
    x, y = sample(alike(2, r))
    return correlation([*x, *x + higher], [*y, *y - lower])


def false_discoveries(real, power, level):
    kind, test = np.random.default_rng(0).uniform(0, 100, (2, 400_000))
    return simulated(kind[test < np.where(kind < real, power, level)] >= real)


def better_of_two(error, c):
    draws = np.random.default_rng(0).multivariate_normal([0, 0], error**2 * alike(2, c), 400_000)
    return simulated(np.maximum(*draws.T))


def hedged_sharpe_ratio(mean, vol, beta, premium, market_vol):
    x, y = sample(alike(2, beta * market_vol / vol))
    fund, market = mean + vol * x, premium + market_vol * y
    return sharpe(fund - slopes(fund, market)[0] * market)


def rows_to_break_even(K, r2):
    def error(rows):
        # The slopes have a covariance of the noise variance times the inverse of X'X.
        return (1 - r2) * (1 + np.trace(stats.invwishart.mean(rows, np.eye(K))))

    # The key is an approximation that is out by one row.
    return pytest.approx(root(lambda rows: error(rows) - 1, 2 * K, 1e6) / 1000, abs=0.002)


def break_even_turnover(annual, vol, bp, days):
    daily = annual * vol / 100 / days + vol / 100 / days**0.5 * sample([[1]], days)[0]
    assert sharpe(daily) * days**0.5 == pytest.approx(annual)
    return root(lambda traded: (daily - traded * bp / 1e4).sum(), 0, 99)


def two_day_average(_order, phi, ic):
    yesterday, today, noise = sample(three(phi, 0, 0))
    size = root(lambda b: correlation(b * today + noise, today) - ic, 0, 1)
    return correlation(size * today + noise, today + yesterday)


def noise_in_prices(step, error):
    draws = sample(np.eye(6))
    return correlation(*np.diff(step * draws[:3].cumsum(axis=0) + error * draws[3:], axis=0))


def room_for_signals(r):
    def possible(K):
        try:
            with_target(r, np.eye(K))
        except linalg.LinAlgError:
            return False
        return True

    return next(K for K in count(1) if not possible(K + 1))


def leave_one_out_mean(n):
    returns = np.random.default_rng(0).normal(size=n)
    return slopes(returns, [np.delete(returns, k).mean() for k in range(n)])[0]


ANOTHER_WAY = {
    "duplicated-rows": duplicated_rows,
    "reverse-regression": reverse_regression,
    "third-correlation": third_correlation,
    "least-joint-r-squared": least_joint_r_squared,
    "greatest-joint-r-squared": lambda r, low, high: max(
        joint_fit(r, r, c) for c in np.linspace(low, high, 21)
    ),
    "two-sharpe-ratios": two_sharpe_ratios,
    "skill-against-breadth": skill_against_breadth,
    "least-common-correlation": lambda n: root(lambda c: least_eigenvalue(alike(n, c)), -1, 0),
    "noisy-regressor": noisy_regressor,
    "omitted-variable": omitted_variable,
    "two-measurements": lambda a, e, b, f: posterior_mean((a, e), (b, f)),
    "skill-and-luck": skill_and_luck,
    "hit-rate-from-ic": hit_rate,
    "overlapping-returns": overlapping_returns,
    "losing-stretch": losing_stretch,
    "useless-signal-as-hedge": useless_signal,
    "ridge-on-copies": ridge_on_copies,
    "part-and-whole": part_and_whole,
    "pooled-correlation": pooled_correlation,
    "false-discoveries": false_discoveries,
    "better-of-two-backtests": better_of_two,
    "hedged-sharpe-ratio": hedged_sharpe_ratio,
    "rows-to-break-even": rows_to_break_even,
    "break-even-turnover": break_even_turnover,
    "two-day-average": two_day_average,
    "noise-in-prices": noise_in_prices,
    "room-for-uncorrelated-signals": room_for_signals,
    "leave-one-out-mean": leave_one_out_mean,
}


def test_every_puzzle_has_one_number_and_a_check():
    assert set(ANOTHER_WAY) == set(PUZZLES)
    assert all(puzzle.value and not puzzle.then for puzzle in PUZZLES.values())


@pytest.mark.parametrize("name", PUZZLES)
def test_agrees_with_an_independent_calculation(name):
    for (asked,) in versions(PUZZLES[name]):
        assert_agrees(asked, ANOTHER_WAY[name](*printed(asked)))


@pytest.mark.parametrize("name", PUZZLES)
def test_has_many_versions_and_all_are_tidy(name):
    assert_tidy(PUZZLES[name])

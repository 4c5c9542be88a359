"""Every version of each chain, worked out another way from the numbers in its questions.

A check starts with the numbers of the opening question. Each ``yield`` gives an answer, and
receives the numbers of the next question, so no step can use a number that comes later.
"""

from functools import cache

import numpy as np
import pytest
from other_ways import (
    ERRORS,
    alike,
    assert_agrees,
    assert_tidy,
    clearly_positive,
    correlation,
    drills_of,
    lowest,
    posterior_mean,
    printed,
    residual,
    root,
    sample,
    sharpe,
    simulated,
    slopes,
    three,
    versions,
    with_target,
)
from scipy import linalg, optimize, signal, stats
from sklearn.linear_model import ElasticNet
from threadpoolctl import threadpool_limits

CHAINS = drills_of("chain")


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """The matrices are small, and threads slow them down on a busy machine."""
    with threadpool_limits(1):
        yield


def limit(f):
    """Return the limit of f as a count grows, by extrapolating 1/f² to where 1/count is zero."""
    counts = np.array([10, 20, 40])
    curve = np.polyfit(1 / counts, [f(n) ** -2 for n in counts], 2)
    return curve[-1] ** -0.5


def mean_size(series, power=1):
    """Return the mean absolute power of a centred normal with the variance of this series."""
    z = np.linspace(-9, 9, 2001)
    return np.average(np.abs(z * series.std()) ** power, weights=np.exp(-z * z / 2))


def autoregression(phi, shocks):
    return signal.lfilter([(1 - phi**2) ** 0.5], [1, -phi], shocks)


def smoothed(series, weight):
    return signal.lfilter([weight], [1, weight - 1], series)


def averaging_signals(K, ic):
    def average(n, c, wrong=0):
        y, signals = with_target(ic, alike(n, c))
        signals[:wrong] *= -1
        return correlation(y, signals.mean(axis=0))

    (c,) = yield average(K, 0)
    yield average(K, c)
    (wrong,) = yield limit(lambda n: average(n, c))
    yield average(K, 0, wrong)


def weights_from_history(K, each):
    best = sharpe((each + sample(np.eye(K))).sum(axis=0))

    def earned(years):
        # Three-point Gaussian quadrature is exact for the two moments of a weight.
        nodes, mass = np.polynomial.hermite_e.hermegauss(3)
        weight = each + nodes / years**0.5
        mean, variance = np.average([each * weight, weight**2], axis=1, weights=mass)
        return K * mean / (K * variance) ** 0.5

    (years,) = yield best
    weights = np.random.default_rng(0).normal(each, 1, (40, 100, K, years)).mean(axis=3)
    means, variances = (each * weights).sum(axis=2), (weights**2).sum(axis=2)
    assert earned(years) == simulated(means.mean(axis=1) / variances.mean(axis=1) ** 0.5)
    (percent,) = yield earned(years)
    yield root(lambda T: earned(T) - percent / 100 * best, 1, 1000)


@cache
def truth_of_the_winner(centre, spread, error, trials, seen):
    rng = np.random.default_rng(0)
    truth = rng.normal(centre, spread, (50_000, trials))
    shown = truth + rng.normal(0, error, truth.shape)
    winner = np.arange(len(truth)), shown.argmax(axis=1)
    line = stats.linregress(shown[winner] - seen, truth[winner])
    return pytest.approx(line.intercept, abs=ERRORS * line.intercept_stderr)


def discounting_a_backtest(spread, seen, years):
    (longer,) = yield posterior_mean((0, spread), (seen, years**-0.5))
    (centre,) = yield posterior_mean((0, spread), (seen, longer**-0.5))
    (trials,) = yield posterior_mean((centre, spread), (seen, years**-0.5))
    yield truth_of_the_winner(centre, spread, years**-0.5, trials, seen)


def ridge_then_lasso(slope, ridge):
    x, noise = sample(np.eye(2))

    def error(b):
        return np.mean((slope * x + noise - b * x) ** 2)

    (lasso,) = yield lowest(lambda b: error(b) + ridge * b * b, -3, 3).x
    yield lowest(lambda b: error(b) + lasso * abs(b), -3, 3).x
    # The library halves the squared error, so its penalty is half of ours.
    model = ElasticNet(alpha=lasso / 2, l1_ratio=1, tol=1e-10)
    yield model.fit(np.column_stack([x, x]), slope * x + noise).coef_.sum()


def rows_to_purge(horizon):
    def overlapping(starts, before=1500):
        test = {start + k for start in starts for k in range(60)}
        used = {day + k for day in test for k in range(1, horizon + 1)}
        train = set(range(before)) - test
        return sum(not used.isdisjoint(range(day + 1, day + horizon + 1)) for day in train)

    (blocks,) = yield overlapping([700])
    yield overlapping(range(200, 200 * blocks + 1, 200))
    yield overlapping([700], before=700)


def stack_on_training_errors(linear, forest):
    def error(w, variance):
        return np.mean(([1 - w, w] @ sample(np.diag([linear, variance]))) ** 2)

    (seen,) = yield lowest(lambda w: error(w, forest), 0, 1).x
    weight = lowest(lambda w: error(w, seen), 0, 1).x
    yield weight
    assert error(weight, forest) > linear
    yield error(weight, forest)


def order_of_residuals(c, a, b):
    x, z, noise = sample(three(c, 0, 0))
    y, new = a * x + b * z + noise, residual(z, x)
    yield slopes(y, x, new)[0]
    yield slopes(y, x, new / new.std())[1]
    yield slopes(y, z, residual(x, z))[0]
    yield slopes(residual(y, x), z)[0]


def what_averaging_leaves(M, variance):
    def errors(n, c):
        *alike_models, other = sample(variance * linalg.block_diag(alike(n, c), 2))
        return np.mean(alike_models, axis=0), other

    (c,) = yield np.mean(errors(M, 0)[0] ** 2)
    average, other = errors(M, c)
    (bias,) = yield np.mean(average**2)
    mixed = lowest(lambda w: np.mean(((1 - w) * (average + bias) + w * other) ** 2), 0, 1)
    assert mixed.fun < np.mean((errors(2 * M, c)[0] + bias) ** 2), "the spoken answer is wrong"
    assert mixed.x < 0.4
    yield np.mean((average + bias) ** 2)


def pooling_orders(K, bill):
    def cost(alone, c, power):
        orders = sample(alike(K, c))
        return alone * mean_size(orders.sum(axis=0), power) / mean_size(orders[0], power)

    (c,) = yield cost(bill, 0, 1)
    (bill,) = yield cost(bill, c, 1)
    (c,) = yield cost(bill, 0, 2)
    yield cost(bill, c, 2)


def lucky_signals(N, level):
    t, later = np.random.default_rng(0).normal(size=(2, 1500, N))
    bar = stats.norm.isf(level / 100)
    yield simulated((t > bar).sum(axis=1))
    yield simulated((abs(t) > bar).sum(axis=1))
    (copies,) = yield simulated(((abs(t) > bar) & (np.sign(t) * later > 0)).sum(axis=1))
    yield simulated((t[:, : N // copies].repeat(copies, axis=1) > bar).sum(axis=1))


def family_and_outsider(K):
    def weight(c, times):
        y, signals = with_target([0.02 * times, *[0.02] * K], linalg.block_diag(1, alike(K, c)))
        fitted = slopes(y, *signals)
        return fitted[0] / fitted.sum()

    (c,) = yield weight(0, 1)
    (times,) = yield weight(c, 1)
    yield weight(c, times)


def flipping_with_the_regime(calm, when_calm, when_stressed):
    months = [sample(alike(2, when_calm))] * calm + [sample(alike(2, when_stressed))] * (100 - calm)
    x, y = np.hstack(months)
    right = np.repeat([1] * calm + [-1] * (100 - calm), len(x) // 100)

    def timed(wrong):
        calls = [[*right * x, *-right * x], [*y, *y]]
        joint = np.cov(calls, aweights=np.repeat([1 - wrong, wrong], len(x)))
        return joint[0, 1] / np.diag(joint).prod() ** 0.5

    yield correlation(x, y)
    (percent,) = yield correlation(right * x, y)
    yield timed(percent / 100)
    yield root(lambda wrong: timed(wrong) - correlation(x, y), 0, 0.5)


def reading_an_alarm(prior, hit, false):
    state, first, second, move = np.random.default_rng(0).uniform(0, 100, (4, 300_000))
    stressed = state < prior
    rate = np.where(stressed, hit, false)
    yield simulated(stressed[first < rate])
    stay, enter = yield simulated(stressed[(first < rate) & (second < rate)])
    yield simulated((move < np.where(stressed, stay, enter))[first < rate])


def tracking_a_drifting_mean(n, noise):
    def latest_weight(step, variance):
        # Generalised least squares: a reading is the current value, less later steps, plus noise.
        age = np.arange(n)
        errors = step * np.minimum.outer(age, age) + variance * np.eye(n)
        weights = np.linalg.solve(errors, np.ones(n))
        return weights[0] / weights.sum()

    yield latest_weight(0, noise)
    (louder,) = yield latest_weight(1, noise)
    yield latest_weight(1, louder)


def sizing_a_position(mean, vol, aversion):
    luck, doubt = sample(np.eye(2)) / 100
    returns = mean / 100 + vol * luck

    def objective(profits):
        return profits.mean() - aversion / 2 * profits.var()

    def best(returns):
        return lowest(lambda size: -objective(size * returns), 0, 20).x

    yield best(returns)
    (spread,) = yield best(returns + vol * luck)
    (times,) = yield best(returns + spread * doubt)
    yield objective(times * best(returns) * returns) / objective(best(returns) * returns)


def limits_of_breadth(N, ic):
    draws = sample(np.eye(24))

    def ratio(stocks, swing):
        return sharpe((ic + draws[:12] / stocks**0.5 + swing * draws[12:]).sum(axis=0))

    (swing,) = yield ratio(N, 0)
    assert ratio(N, swing) == pytest.approx(ratio(N / 4, 0))
    yield ratio(N, swing)
    assert ratio(np.inf, swing) / ratio(N, swing) == pytest.approx(1.15, abs=0.005)
    yield ratio(np.inf, swing)


def hidden_factor_bet(n, vol):
    draws = sample(np.eye(2 * n + 1))
    factor, stocks, weights = draws[0], vol / 100 * draws[1:], np.repeat([1 / n, -1 / n], n)
    factor_vol, gap = yield (weights @ stocks).std()
    loadings = np.repeat([1 + gap, 1], n)
    book = 0.05 + weights @ (stocks + np.outer(loadings, factor_vol / 100 * factor))
    yield book.std()
    yield sharpe(book - slopes(book, factor)[0] * factor) / sharpe(book)


def trading_less_often(_order, phi):
    days = [sample(np.eye(8))[0]]
    for shock in sample(np.eye(8))[1:]:
        days.append(phi * days[-1] + (1 - phi**2) ** 0.5 * shock)
    (every,) = yield np.mean(days[0] * days[2]) / np.mean(days[2] ** 2)
    yield np.mean(days[0] * np.array(days[:every])) / np.mean(np.square(days[:every]))
    yield mean_size(days[every] - days[0]) / sum(map(mean_size, np.diff(days, axis=0)[:every]))


def capacity_of_a_strategy(gross, size, cost):
    def net(amount, earned, power):
        return earned - cost * (amount / size) ** power

    def best(earned, power):
        return lowest(lambda amount: -amount * net(amount, earned, power), 0, 1e4).x

    yield root(lambda amount: net(amount, gross, 0.5), 0, 1e5)
    yield best(gross, 0.5)
    cost, size = yield best(gross / 2, 0.5)
    yield best(gross, 1)


def forecast_too_bold(r, size):
    y, x = sample(alike(2, r))

    def score(forecast):
        return 1 - np.mean((y - forecast) ** 2) / y.var()

    yield score(size * x)
    best = lowest(lambda k: -score(k * x), 0, 1).x
    (bias,) = yield score(best * x)
    yield score(best * x + bias)


def years_of_evidence(annual, t):
    def years(returns, periods, goal):
        return root(
            lambda T: returns.mean() / (returns.std() / (T * periods) ** 0.5) - goal, 1, 1e4
        )

    def lead(edge, c):
        mine, rival = sample(alike(2, c)) / 12**0.5
        return (rival + (annual + edge) / 12) - (mine + annual / 12)

    noise = sample([[1]])[0]
    (days,) = yield years(annual / 12 + noise / 12**0.5, 12, t)
    edge, t = yield years(annual / days + noise / days**0.5, days, t)
    (c,) = yield years(lead(edge, 0), 12, t)
    yield years(lead(edge, c), 12, t)


ANOTHER_WAY = {
    check.__name__.replace("_", "-"): check
    for check in [
        averaging_signals,
        weights_from_history,
        discounting_a_backtest,
        ridge_then_lasso,
        rows_to_purge,
        stack_on_training_errors,
        order_of_residuals,
        what_averaging_leaves,
        pooling_orders,
        lucky_signals,
        family_and_outsider,
        flipping_with_the_regime,
        reading_an_alarm,
        tracking_a_drifting_mean,
        sizing_a_position,
        limits_of_breadth,
        hidden_factor_bet,
        trading_less_often,
        capacity_of_a_strategy,
        forecast_too_bold,
        years_of_evidence,
    ]
}


def test_every_chain_has_follow_ups_and_a_check():
    assert set(ANOTHER_WAY) == set(CHAINS)
    assert all(2 <= len(chain.then) <= 4 for chain in CHAINS.values())
    assert sum(all(step.value for step in chain.then) for chain in CHAINS.values()) >= 5


@pytest.mark.parametrize("name", CHAINS)
def test_every_numeric_step_agrees_with_an_independent_calculation(name):
    for steps in versions(CHAINS[name]):
        opening, *rest = [asked for asked in steps if asked.value is not None]
        check = ANOTHER_WAY[name](*printed(opening))
        assert_agrees(opening, next(check))
        for asked in rest:
            assert_agrees(asked, check.send(printed(asked)))  # raises if the step has no check
        assert next(check, None) is None, "there are more checks than numeric steps"


@pytest.mark.parametrize("name", CHAINS)
def test_has_many_versions_and_all_are_tidy(name):
    assert_tidy(CHAINS[name])


# What the spoken steps claim.


@pytest.mark.parametrize("years", [4, 9, 25])
def test_shrunk_weights_beat_raw_estimates_but_need_history_to_beat_equal_amounts(years):
    rng = np.random.default_rng(0)
    true = rng.normal(0.25, 0.2, (2000, 36))
    seen = true + rng.normal(0, years**-0.5, true.shape)
    centre, spread = seen.mean(axis=1, keepdims=True), seen.var(axis=1, ddof=1, keepdims=True)
    shrunk = centre + np.maximum(1 - 1 / years / spread, 0) * (seen - centre)

    def earned(weights):
        return (weights * true).sum(axis=1) / np.linalg.norm(weights, axis=1)

    assert clearly_positive(earned(shrunk) - earned(seen))
    assert clearly_positive(earned(shrunk) - earned(np.ones_like(seen))) == (years > 4)


def test_a_ridge_penalty_steadies_the_split_between_near_copies():
    rng = np.random.default_rng(0)
    lasso, net = [], []
    for _ in range(40):
        x = rng.normal(size=(500, 1))
        copies, y = x + 0.03 * rng.normal(size=(500, 2)), 0.6 * x[:, 0] + rng.normal(size=500)
        for found, share in (lasso, 1), (net, 0.5):
            model = ElasticNet(alpha=0.1, l1_ratio=share, max_iter=100_000)
            found.append(model.fit(copies, y).coef_)
    split, steadier = (np.std(np.diff(found)) for found in (lasso, net))
    assert split > 5 * np.std(np.sum(lasso, axis=1))
    assert split > 5 * steadier


def test_a_random_split_rewards_memorising_noise_and_a_purged_one_does_not():
    rng = np.random.default_rng(0)
    shuffled, purged = [], []
    for _ in range(40):
        features = autoregression(0.99, rng.normal(size=(10, 400))).T
        y = np.convolve(rng.normal(size=409), np.ones(10), "valid") / 10**0.5
        rows = rng.permutation(400)
        splits = (shuffled, rows[:300], rows[300:]), (purged, np.arange(291), np.arange(300, 400))
        for scores, train, test in splits:
            distances = np.linalg.norm(features[test, None] - features[train], axis=2)
            scores.append(np.mean(y[test] * y[train][distances.argmin(axis=1)]))
    assert clearly_positive(np.array(shuffled) - 0.5)
    assert simulated(purged) == 0


def test_weights_fitted_out_of_fold_beat_those_fitted_in_sample():
    rng = np.random.default_rng(0)
    gains = []
    for _ in range(40):
        X = rng.normal(size=(600, 60))
        y = 0.3 * X[:, 0] + rng.normal(size=600)

        def weight(train, scored, X=X, y=y):
            small, large = (
                X[:, :k] @ np.linalg.lstsq(X[:train, :k], y[:train], rcond=None)[0] for k in (1, 60)
            )
            return slopes((y - small)[scored], (large - small)[scored])[0], small, large

        inside, small, large = weight(200, slice(200))
        outside = weight(130, slice(130, 200))[0]
        errors = [np.mean((y - small - w * (large - small))[200:] ** 2) for w in (inside, outside)]
        gains.append(errors[0] - errors[1])
    assert clearly_positive(gains)


def test_resampling_the_best_of_similar_signals_is_fair_and_bonferroni_is_strict():
    rng = np.random.default_rng(0)
    dates, searches, level = 200, 400, 0.1
    counts = rng.multinomial(dates, np.full(dates, 1 / dates), 199)
    resampled, bonferroni = [], []
    for _ in range(searches):
        returns = rng.normal(size=(dates, 4)).repeat(10, axis=1)
        returns += 0.2 * rng.normal(size=returns.shape)
        returns /= returns.std(axis=0, ddof=1) * dates**0.5
        best = returns.sum(axis=0).max()
        null = (counts @ (returns - returns.mean(axis=0))).max(axis=1)
        resampled.append(best > np.quantile(null, 1 - level))
        bonferroni.append(best > stats.t.isf(level / 40, dates - 1))
    assert simulated(resampled) == level
    assert clearly_positive(level - np.array(bonferroni))


def test_with_noisy_ics_it_pays_to_use_the_correlations_alone():
    rng = np.random.default_rng(0)
    C, rows = linalg.block_diag(1, alike(9, 0.25)), 2500  # a standard error of 0.02
    found = []
    for _ in range(200):
        ics = rng.normal(0.02, 0.005, 10)
        joint = linalg.block_diag(1.0, C)
        joint[0, 1:] = joint[1:, 0] = ics
        seen = stats.wishart.rvs(rows, joint / rows, random_state=rng)
        within = seen[2:, 2:][np.triu_indices(9, 1)].mean()
        families = np.array([1, *[1 / (1 + 8 * within)] * 9])
        rules = families, np.linalg.solve(seen[1:, 1:], seen[0, 1:]), np.ones(10)
        found.append([w @ ics / (w @ C @ w) ** 0.5 for w in rules])
    by_family, estimated, equal = np.transpose(found)
    assert clearly_positive(by_family - estimated)
    assert clearly_positive(by_family - equal)


@pytest.mark.parametrize(("noise", "best"), [(90, 0.1), (380, 0.05)])
def test_half_or_twice_the_best_filter_weight_costs_about_thirty_percent(noise, best):
    steps, errors = np.random.default_rng(0).normal(size=(2, 400_000))
    level = steps.cumsum()
    half, right, twice = (
        np.mean((smoothed(level + noise**0.5 * errors, k * best) - level) ** 2) for k in (0.5, 1, 2)
    )
    assert [round(half / right, 1), round(twice / right, 1)] == [1.3, 1.3]


def test_the_best_risks_in_picks_and_factor_go_as_their_sharpe_ratios():
    picks, factor = sample(np.eye(2)) + np.array([[1.2], [0.5]])
    best = optimize.minimize_scalar(lambda w: -sharpe(picks + w * factor), bounds=(0, 9))
    assert (best.x, best.fun**2) == pytest.approx((0.5 / 1.2, 1.2**2 + 0.5**2), abs=1e-4)


@pytest.mark.parametrize("every", CHAINS["trading-less-often"].numbers["every"])
@pytest.mark.parametrize("phi", CHAINS["trading-less-often"].numbers["phi"])
def test_trading_part_way_beats_a_calendar_at_equal_risk_and_turnover(phi, every):
    x = autoregression(phi, np.random.default_rng(0).normal(size=(20, 3000)))
    calendar = x[:, ::every].repeat(every, axis=1)

    def turnover(position):
        return np.abs(np.diff(position)).mean() / position.std()

    gradual = smoothed(x, root(lambda k: turnover(smoothed(x, k)) - turnover(calendar), 0.01, 1))
    extra = (gradual / gradual.std() - calendar / calendar.std()) * x
    assert clearly_positive(extra.mean(axis=1))


def test_a_slope_from_held_out_forecasts_repairs_a_negative_r_squared():
    x, noise = np.random.default_rng(0).normal(size=(2, 200_000))
    y, forecast = 0.1 * x + noise, 0.4 * x + 0.04
    line = stats.linregress(forecast[:50_000], y[:50_000])
    y, forecast = y[50_000:], forecast[50_000:]
    assert clearly_positive((y - forecast) ** 2 - y**2)
    assert clearly_positive(y**2 - (y - line.intercept - line.slope * forecast) ** 2)

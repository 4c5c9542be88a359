"""Every rule in a comparison equals a slow refit on the raw rows."""

from functools import cache, partial

import numpy as np
import pytest
import slow
from numpy.testing import assert_allclose, assert_array_equal
from samples import planted
from sklearn.linear_model import LinearRegression, Ridge

import firm
from firm import rules

X, Y = planted(dates=16, gaps=0.1)
IC, Z = slow.ic_matrix(X, Y), np.nan_to_num(slow.zscore(X))
ROWS = [slow.rows(X[[t]], Y[[t]]) for t in range(len(Y))]
EQUAL = np.full(4, 0.25)


def rows(dates):
    return [np.concatenate(part) for part in zip(*(ROWS[t] for t in dates), strict=True)]


class Refit:
    """A method for each rule, which returns its weights on date t."""

    def __init__(self, horizon, window):
        self.horizon, self.window = horizon, window

    def known(self, t):
        return range(t - self.horizon + 1)[-(self.window or 0) :]

    def tried(self, t):
        """The dates with a target known by t, on which there was already something to fit."""
        return range(self.horizon, t - self.horizon + 1)

    def equal(self, t):
        return EQUAL

    def ic(self, t):
        return slow.unit(IC[self.known(t)].mean(axis=0).clip(min=0))

    def max_icir(self, t):
        return slow.max_icir(IC[self.known(t)])

    def ols(self, t):
        return slow.unit(slow.ols(*rows(self.known(t))))

    def nnls(self, t):
        return slow.unit(slow.nnls(*rows(self.known(t))))

    def shrunk(self, t, lam):
        return (1 - lam) * self.ols(t) + lam * EQUAL

    def ridge(self, t, alpha):
        return slow.unit(slow.ridge(*rows(self.known(t)), alpha))

    def lasso(self, t, alpha):
        return slow.unit(slow.lasso(*rows(self.known(t)), alpha))

    def stack(self, t):
        def bases(s):
            W = np.column_stack([self.equal(s), self.ic(s), self.ols(s)])
            return W / (rows(self.known(s))[0] @ W).std(axis=0)

        forecasts = np.concatenate([ROWS[s][0] @ bases(s) for s in self.tried(t)])
        return slow.unit(bases(t) @ slow.unit(slow.nnls(forecasts, rows(self.tried(t))[1])))

    def symmetric(self, t):
        today = Z[t, slow.covered(X[t])]
        return slow.unit(slow.ols(today, slow.polar(today).sum(axis=1)))

    def sequential(self, t):
        today, order = Z[t, slow.covered(X[t])], np.argsort(-IC[self.known(t)].mean(axis=0))
        return slow.unit(slow.ols(today, slow.gram_schmidt(today[:, order]).sum(axis=1)))


def blend_ic(t, w):
    return slow.correlation(ROWS[t][0] @ w, ROWS[t][1])


@pytest.mark.parametrize(("horizon", "window"), [(1, None), (3, None), (1, 4), (3, 4)])
@pytest.mark.parametrize("name", rules.CLASSICAL)
def test_a_rule_equals_its_slow_refit(name, horizon, window):
    result = firm.compare(firm.Panel(X, Y, horizon), [name], min_history=6, window=window)
    refit, rule = Refit(horizon, window), rules.BY_NAME[name]
    fit = cache(getattr(refit, name))
    dates = range(5 + horizon, len(Y))
    expected = []
    for t in dates:
        if isinstance(rule, rules.Penalised):
            record = {p: sum(blend_ic(s, fit(s, p)) for s in refit.tried(t)) for p in rule.grid}
            best = max(p for p in record if record[p] > max(record.values()) - 1e-9)
            assert result.penalties[name][t] == best
            expected.append(fit(t, best))
        else:
            expected.append(fit(t))
    assert_allclose(result.weights[name], expected, atol=1e-6)
    assert_allclose(result.ic[name], list(map(blend_ic, dates, expected)), atol=1e-6)
    assert_allclose(result.composite(name), slow.blend(X[dates], expected), atol=1e-5)


@pytest.mark.parametrize("window", [None, 4])
def test_a_regressor_is_fitted_on_the_same_rows(window):
    model = Ridge(alpha=20)
    result = firm.compare(firm.Panel(X, Y, 2), {"model": model}, min_history=6, window=window)
    assert not hasattr(model, "coef_")
    for t in range(7, len(Y)):
        fitted = Ridge(alpha=20).fit(*rows(Refit(2, window).known(t)))
        scores = np.where(slow.covered(X[t]), fitted.predict(Z[t]), np.nan)
        assert_allclose(result.weights["model"].loc[t], fitted.coef_)
        assert_allclose(result.composite("model").loc[t], scores)
        assert_allclose(result.ic.loc[t, "model"], slow.correlation(scores, Y[t]))


def test_scikit_learns_regression_matches_the_ols_rule():
    ic = firm.compare(firm.Panel(X, Y), {"ours": "ols", "theirs": LinearRegression()}, 6).ic
    assert_allclose(ic["theirs"], ic["ours"])


@pytest.mark.parametrize("rule", ["ols", rules.Ridge(), Ridge()], ids=str)
def test_weights_are_held_between_refits(rule):
    run = partial(firm.compare, firm.Panel(X, Y), {"rule": rule}, min_history=6)
    expected = run().weights["rule"].to_numpy()[np.arange(10) // 3 * 3]
    assert_allclose(run(refit_every=3).weights["rule"], expected, atol=1e-12)


def test_with_no_record_yet_the_heaviest_penalty_is_used():
    result = firm.compare(firm.Panel(X, Y), {"ridge": rules.Ridge([0.1, 5, 1])}, min_history=1)
    assert result.penalties["ridge"].iloc[0] == 5


def test_a_rule_that_works_in_place_spoils_nothing_for_the_next():
    def careless(past):
        for array in (*past.pooled, *past.ic_sums[1:]):
            array *= 0
        return EQUAL

    def after_it(past):
        careless(past)
        return rules.ols(past) + rules.ic(past)

    weights = firm.compare(firm.Panel(X, Y), {"both": after_it, "ols": "ols", "ic": "ic"}).weights
    assert_array_equal(weights["both"], weights["ols"] + weights["ic"])

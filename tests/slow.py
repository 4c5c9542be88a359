"""The obvious, slow way to get each number. Nothing here imports firm."""

import numpy as np
import pandas as pd
from scipy import linalg, optimize, stats
from sklearn import covariance, linear_model


def zscore(X):
    frames = [pd.DataFrame(date) for date in X]
    return np.reshape([(f - f.mean()) / f.std(ddof=0) for f in frames], X.shape)


def correlation(a, b, method="pearson"):
    both = np.isfinite(a) & np.isfinite(b)
    if both.sum() < 3 or np.ptp(a[both]) == 0 or np.ptp(b[both]) == 0:
        return np.nan
    if method == "rank":
        return stats.spearmanr(a[both], b[both]).statistic
    return np.corrcoef(a[both], b[both])[0, 1]


def ic_matrix(X, y, method="pearson"):
    return np.array([[correlation(x, y[t], method) for x in X[t].T] for t in range(len(X))])


def covered(X):
    return np.isfinite(X).any(axis=-1)


def blend(X, w):
    scores = np.nansum(zscore(X) * np.atleast_2d(w)[:, None], axis=2)
    return np.where(covered(X), scores, np.nan)


def rows(X, y):
    """Return the regression's rows, a row for each name and date that has a signal and a target."""
    target = zscore(np.where(covered(X), y, np.nan))
    used = np.isfinite(target)
    Z = pd.DataFrame(np.nan_to_num(zscore(X))[used])
    Z -= Z.groupby(used.nonzero()[0]).transform("mean")  # an intercept for each date
    return Z.to_numpy(), target[used]


def ols(Z, y):
    return linear_model.LinearRegression(fit_intercept=False).fit(Z, y).coef_


def ridge(Z, y, alpha):
    return linear_model.Ridge(alpha * len(y), fit_intercept=False).fit(Z, y).coef_


def lasso(Z, y, alpha):
    return linear_model.Lasso(alpha, fit_intercept=False, tol=1e-12).fit(Z, y).coef_


def nnls(Z, y):
    return optimize.nnls(Z, y)[0]


def unit(w):
    return w / np.abs(w).sum() if np.any(w) else np.full(len(w), 1 / len(w))


def max_icir(ic, shrink=None):
    if shrink is None:
        shrink = covariance.oas(stats.zscore(ic))[1]
    S = np.atleast_2d(np.cov(ic.T))
    return unit(np.linalg.solve((1 - shrink) * S + shrink * np.diag(np.diag(S)), ic.mean(axis=0)))


def gram_schmidt(Z):
    Q, R = np.linalg.qr(Z)
    return Q * np.sign(np.diag(R)) * np.sqrt(len(Z))


def polar(Z):
    return linalg.polar(Z / Z.std(axis=0))[0] * np.sqrt(len(Z))


def orthogonalise(X, method):
    result = np.full(X.shape, np.nan)
    for t, Z in enumerate(np.nan_to_num(zscore(X))):
        result[t, covered(X[t])] = method(Z[covered(X[t])])
    return result


def slow_book(scores, rates):
    """A date at a time, in pandas: the average of the aims, among the names that have a score."""
    average, books = pd.Series(0.0, range(scores.shape[1])), []
    for score, rate in zip(scores, rates, strict=True):
        score = pd.Series(score).dropna()
        aim = (score - score.mean()) / (score - score.mean()).abs().sum()
        moved = (1 - rate) * average[score.index] + rate * aim
        average = (moved - moved.mean()).reindex(average.index, fill_value=0.0)
        books.append(average / average.abs().sum())
    return np.array(books)


def dollars_earned(book, prices, capital, spread, fee, impact, volatility, volume):
    """Count shares and cash, a name at a time. ``prices`` has one more row than the book."""
    shares, profits = np.zeros(book.shape[1]), []
    for t, weights in enumerate(book):
        profit = 0.0
        for i, weight in enumerate(weights):
            wanted = weight * capital / prices[t, i] if weight else 0.0
            dollars = abs(wanted - shares[i]) * prices[t, i] if wanted or shares[i] else 0.0
            price_paid = spread[i] / 2 + fee + impact * volatility * (dollars / volume[i]) ** 0.5
            profit -= dollars * price_paid
            if wanted:
                profit += wanted * (prices[t + 1, i] - prices[t, i])
            shares[i] = wanted
        profits.append(profit)
    return np.array(profits)

"""Small random panels for the tests."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose


def planted(seed=0, dates=24, names=30, signals=4, gaps=0.0):
    """Return correlated signals in unlike units, and a target that the first two forecast."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(dates, names, signals)) + 0.5 * rng.normal(size=(dates, names, 1))
    y = 0.25 * X[:, :, 0] + 0.1 * X[:, :, 1 % signals] + rng.normal(size=(dates, names))
    X = X * rng.uniform(0.1, 10, signals) + rng.normal(size=(dates, 1, signals))
    X[rng.random(X.shape) < gaps] = np.nan
    X[rng.random(y.shape) < gaps / 2] = np.nan  # names with no signal at all
    y[rng.random(y.shape) < gaps] = np.nan
    return X, y


def overlapping(rng, horizon, *shape):
    steps = rng.normal(size=(shape[0] + horizon - 1, *shape[1:]))
    return sliding_window_view(steps, horizon, axis=0).sum(axis=-1)


def same(actual, expected, atol=1e-9):
    assert np.isfinite(expected).any()
    assert_allclose(actual, expected, atol=atol)


panels = st.builds(
    planted,
    seed=st.integers(0, 10_000),
    dates=st.integers(2, 6),
    names=st.integers(20, 40),
    signals=st.integers(1, 5),
    gaps=st.sampled_from([0.0, 0.1, 0.3]),
)


def priced(seed=0, dates=48, names=14, freq="ME"):
    """Return wide signals of three speeds, and the prices that they forecast."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(dates, names, 3))
    for t in range(1, dates):
        X[t] += np.array([0, 0.7, 0.95]) * X[t - 1]
    X /= X.std(axis=(0, 1))
    returns = 0.01 * X.sum(axis=2) + 0.06 * rng.normal(size=(dates, names))
    labels = (
        pd.date_range("2010-01-01", periods=dates, freq=freq),
        [f"n{i:02}" for i in range(names)],
    )
    prices = pd.DataFrame(1 + returns, *labels).shift(1, fill_value=1).cumprod() * 50
    return {
        s: pd.DataFrame(X[:, :, k], *labels) for k, s in enumerate(["fast", "mid", "slow"])
    }, prices


def long_frame(wides):
    frame = pd.DataFrame({label: wide.stack() for label, wide in wides.items()})
    return frame.rename_axis(["date", "ticker"]).reset_index()

"""Panels that already hold the future."""

import numpy as np
import pytest
from samples import overlapping, planted

import firm


def test_overlap_beyond_the_horizon_draws_a_warning():
    X, y = planted()[0], overlapping(np.random.default_rng(1), 6, 24, 30)
    with pytest.warns(UserWarning, match="set the panel's horizon"):
        firm.compare(firm.Panel(X, y), [])
    assert firm.compare(firm.Panel(X, y, horizon=6), []).warnings == []

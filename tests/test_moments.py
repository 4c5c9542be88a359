"""The moments equal what the rows themselves give."""

import numpy as np
import slow
from hypothesis import given
from samples import panels, same

import firm


@given(panels)
def test_moments(panel):
    X, y = panel
    moments, w = firm.Panel(X, y).moments, np.arange(X.shape[2]) - 0.5
    same(moments.ic, slow.ic_matrix(X, y))
    same(moments.blend_ic(w), slow.ic_matrix(slow.blend(X, w)[:, :, None], y)[:, 0])
    for t in range(len(y)):
        rows = np.column_stack(slow.rows(X[[t]], y[[t]]))
        covariance = np.cov(rows.T, ddof=0)
        assert moments.n[t] == len(rows)
        same(moments.gram[t], covariance[:-1, :-1])
        same(moments.cross[t], covariance[-1, :-1])

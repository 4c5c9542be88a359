"""Split the error of an average of models into bias, variance and covariance."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from firm._base.arrays import finite


def decompose(predictions: ArrayLike, truth: ArrayLike) -> pd.Series:
    """``MSE = bias**2 + variance / M + (1 - 1 / M) covariance``, for the models' plain average.

    ``predictions`` is (runs, models, points): in each run, every model is trained afresh and asked
    about the same points. ``truth`` is (points,). With ``M`` models, the terms are the square of
    their mean bias, ``1 / M`` of their mean variance, and ``1 - 1 / M`` of their mean covariance.
    Moments divide by the number of runs, so the sum is exact, and with few runs the bias term holds
    ``1 / runs`` of the true variance of the average.

    >>> decompose([[[1.0], [-1.0]], [[1.0], [-1.0]]], [0.0]).tolist()  # opposite biases cancel
    [0.0, 0.0, 0.0]
    """
    f = finite(predictions, "predictions", "(runs, models, points)")
    truth = finite(truth, "truth", "(points,)")
    runs, M, points = f.shape
    if runs < 2 or points != len(truth):
        raise ValueError(
            f"predictions must be (2 or more runs, models, {len(truth)} points), not {f.shape}"
        )
    typical = f.mean(axis=0)
    deviations = f - typical
    covariances = np.mean(deviations @ deviations.mT, axis=0) / points  # between the models
    return pd.Series(
        {
            "bias": np.mean((typical.mean(axis=0) - truth) ** 2),
            "variance": np.trace(covariances) / M**2,
            "covariance": (covariances.sum() - np.trace(covariances)) / M**2,
        }
    )

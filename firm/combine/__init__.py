"""The blender: sixteen functions that turn many signals into one.

Signals ``X`` are (dates, names, signals). A target ``y``, or one signal, is (dates, names). A
history of ICs is (dates, signals). NaN and infinite values are missing. No function changes its
input. A pandas input gives a pandas result, and two are matched by their labels.
"""

from firm.combine.blending import blend
from firm.combine.orthogonal import orth_sequential, orth_symmetric
from firm.combine.regression import lasso, nnls, ridge
from firm.combine.residuals import residualise_on
from firm.combine.stacking import stack, time_folds
from firm.combine.weights import equal, ic_weights, max_icir, toward_equal
from firm.crosssection.ic import ic_matrix, ic_series
from firm.crosssection.standardise import zscore

__all__ = [
    "blend",
    "equal",
    "ic_matrix",
    "ic_series",
    "ic_weights",
    "lasso",
    "max_icir",
    "nnls",
    "orth_sequential",
    "orth_symmetric",
    "residualise_on",
    "ridge",
    "stack",
    "time_folds",
    "toward_equal",
    "zscore",
]

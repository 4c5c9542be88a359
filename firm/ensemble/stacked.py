"""Stacking as a scikit-learn estimator, for rows that have dates."""

from collections.abc import Hashable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone, is_classifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted

from firm._base.arrays import Array, Positions, floats, whole_number
from firm._base.foreign import as_pandas
from firm._base.labels import lined_up
from firm._base.waiting import with_bar
from firm.combine.stacking import time_folds
from firm.panel.frames import column_or_level, label_positions

Base = tuple[str, Any, Sequence[Hashable] | None]


class _Stacked(BaseEstimator):  # type: ignore[misc]
    def __init__(
        self,
        bases: Sequence[Base],
        meta: Any = None,
        *,
        n_folds: int = 5,
        horizon: int = 1,
        embargo: int = 0,
        date: Hashable = "date",
    ) -> None:
        self.bases, self.meta, self.n_folds = bases, meta, n_folds
        self.horizon, self.embargo, self.date = horizon, embargo, date

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters. A base's own go by its name, as in ``forest__max_depth``."""
        params: dict[str, Any] = super().get_params(deep)
        for name, model, *_ in self.bases if deep else []:
            params |= {name: model} | {f"{name}__{k}": v for k, v in model.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Set parameters, or replace a base by its name."""
        bases = params.pop("bases", self.bases)
        self.bases = [(name, params.pop(name, model), columns) for name, model, columns in bases]
        return super().set_params(**params)

    def transform(self, X: Any) -> pd.DataFrame:
        """Return each base's forecast, from its fit on all the training rows."""
        check_is_fitted(self)
        frame = pd.DataFrame(as_pandas(X))
        forecasts = {
            k: _forecast(m, _choose(frame, self.columns_[k], k)) for k, m in self.bases_.items()
        }
        return pd.DataFrame(forecasts, frame.index)

    def _fit(self, X: Any, y: Array, dates: Any, default_meta: Any) -> Self:
        frame, known = pd.DataFrame(as_pandas(X)), np.isfinite(y)
        if len(y) != len(frame):
            raise ValueError(f"X has {len(frame)} rows, but y has {len(y)}")
        self.columns_ = self._columns(frame)
        when = self._date_positions(frame, dates)
        purge = whole_number(self.horizon, "horizon", least=1) - 1
        gap = purge + whole_number(self.embargo, "embargo", least=0)
        folds = time_folds(int(when.max()) + 1, self.n_folds, gap)

        self.bases_, forecasts = {}, {}
        for name, model, _ in with_bar(self.bases, len(self.bases), "Fitting the bases"):
            features = _choose(frame, self.columns_[name], name)
            forecasts[name] = np.full(len(frame), np.nan)
            for train, test in folds:
                past, ahead = np.isin(when, train) & known, np.isin(when, test)
                fitted = _fitted(model, features[past], y[past])
                forecasts[name][ahead] = _forecast(fitted, features[ahead])
            self.bases_[name] = _fitted(model, features[known], y[known])

        self.out_of_fold_ = pd.DataFrame(forecasts, frame.index)
        judged = known & (when >= folds[0][1][0])
        meta = default_meta if self.meta is None else self.meta
        self.meta_ = _fitted(meta, self.out_of_fold_[judged], y[judged])
        self.n_features_in_ = frame.shape[1]
        return self

    @property
    def weights_(self) -> pd.Series:
        """A linear meta-learner's coefficients, by base."""
        last = self.meta_[-1] if hasattr(self.meta_, "steps") else self.meta_
        return pd.Series(np.ravel(last.coef_), list(self.bases_))

    def _columns(self, frame: pd.DataFrame) -> dict[str, list[Hashable]]:
        if not self.bases or not all(
            isinstance(b, tuple | list) and len(b) == 3 for b in self.bases
        ):
            raise ValueError("bases must be a list of (name, estimator, columns or None for all)")
        every = [column for column in frame.columns if column != self.date]
        chosen: dict[str, Any] = {}
        for name, _, columns in self.bases:
            columns = every if columns is None else columns
            chosen[name] = [columns] if isinstance(columns, str) else list(columns)
        if len(chosen) < len(self.bases) or chosen.keys() & self.get_params(deep=False).keys():
            raise ValueError("each base needs a name of its own, which is not that of a parameter")
        return chosen

    def _date_positions(self, frame: pd.DataFrame, dates: Any) -> Positions:
        if dates is not None:
            column = pd.Series(lined_up(dates, frame, "dates", whole=True), name="dates")
        elif self.date in [*frame.columns, *frame.index.names]:
            column = column_or_level(frame, self.date, "date")
        elif isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex):
            column = frame.index.to_series(name="index")
        else:
            raise ValueError(
                f"folds are made of whole dates, and X has no column or index level {self.date!r}; "
                "name it with date=..., or pass each row's date as fit(X, y, dates=...)"
            )
        if len(column) != len(frame):
            raise ValueError(f"X has {len(frame)} rows, but there are {len(column)} dates")
        return label_positions(column, is_date=True)[0]


class StackedRegressor(RegressorMixin, _Stacked):  # type: ignore[misc]
    """Base learners, and a meta-learner that is fitted only on their out-of-fold forecasts.

    ``bases`` lists (name, estimator, columns), with ``None`` for all the columns. A base that is a
    classifier learns whether the target is above 0, and passes on its probability. ``meta`` is by
    default least squares with no negative weight.

    ``date`` names a column or index level of ``X``. The ``n_folds`` folds are those of
    ``combine.time_folds``, on whole dates. If the target spans ``horizon`` dates, the last
    ``horizon - 1`` of each training set are purged, and ``embargo`` drops that many more.

    After ``fit``, ``out_of_fold_`` holds the forecasts that the meta-learner saw (NaN before the
    first fold), ``weights_`` its coefficients, and ``bases_`` the bases refitted on all the rows.
    """

    def fit(self, X: Any, y: ArrayLike, dates: Any = None) -> Self:
        """Fit on the rows that have a target. ``dates`` is for an ``X`` that holds none."""
        y = lined_up(y, X, "y", whole=True)
        return self._fit(X, floats(y, "y", "(rows,)"), dates, LinearRegression(positive=True))

    def predict(self, X: Any) -> Any:
        """Return the stack's forecast: a Series with the index of ``X``, if that is a DataFrame."""
        forecasts = self.transform(X)
        return _like(X, _forecast(self.meta_, forecasts))


class StackedClassifier(ClassifierMixin, _Stacked):  # type: ignore[misc]
    """The same as ``StackedRegressor``, for two classes. ``meta`` is by default logistic."""

    def fit(self, X: Any, y: ArrayLike, dates: Any = None) -> Self:
        """Fit on the rows that have a label."""
        y = lined_up(y, X, "y", whole=True)
        codes, classes = pd.Series(np.asarray(y)).factorize(sort=True)
        if len(classes) != 2:
            raise ValueError(f"y must hold two classes, and it holds {len(classes)}")
        self.classes_ = np.asarray(classes)
        logistic = make_pipeline(StandardScaler(), LogisticRegression())
        return self._fit(X, np.where(codes < 0, np.nan, codes), dates, logistic)

    def predict_proba(self, X: Any) -> Array:
        """Return each class's probability, as (rows, 2)."""
        forecasts = self.transform(X)
        second = _forecast(self.meta_, forecasts).clip(0, 1)
        return np.column_stack([1 - second, second])

    def predict(self, X: Any) -> Any:
        """Return the likelier class: a Series with the index of ``X``, if that is a DataFrame."""
        likelier = self.predict_proba(X).argmax(axis=1)
        return _like(X, self.classes_[likelier])


def _choose(frame: pd.DataFrame, columns: list[Hashable], base: str) -> pd.DataFrame:
    absent = [column for column in columns if column not in frame.columns]
    if absent:
        raise ValueError(f"base {base!r} needs the column {absent[0]!r}, which X lacks")
    return frame[columns]


def _fitted(model: Any, features: pd.DataFrame, y: Array) -> Any:
    if not len(y):
        raise ValueError("a fold, or the meta-learner, has no row with a target to train on")
    target = (y > 0).astype(int) if is_classifier(model) else y
    if is_classifier(model) and len(np.unique(target)) < 2:
        raise ValueError("a classifier learns whether y is above 0, and a fold has only one side")
    return clone(model).fit(features, target)


def _forecast(model: Any, features: pd.DataFrame) -> Array:
    if not is_classifier(model):
        return np.ravel(model.predict(features))
    if not hasattr(model, "predict_proba"):
        raise ValueError(f"{model!r} gives no probabilities; wrap it in CalibratedClassifierCV")
    return model.predict_proba(features)[:, 1]


def _like(X: Any, values: Array) -> Any:
    return pd.Series(values, X.index) if isinstance(X, pd.DataFrame) else values

"""The two base learners that scikit-learn lacks. Both need the ``models`` extra."""

import os
from functools import cache
from importlib import import_module
from threading import Lock
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from firm._base.arrays import Array, whole_number
from firm._base.extras import needs

BATCH, RATE = 256, 0.02
_one_at_a_time = Lock()  # estimators of one shape share a compiled network


def xgboost(**settings: Any) -> Any:
    """Return ``xgboost.XGBRegressor(**settings)``, or say what to install."""
    with needs("models"):
        return import_module("xgboost").XGBRegressor(**settings)


class LSTMRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A one-layer Keras LSTM. Each row of ``X`` is a sequence, oldest value first.

    It takes ``steps`` steps of Adam, on random batches of 256 rows. Inputs and target are scaled
    by their sd in training.
    """

    def __init__(self, units: int = 8, steps: int = 100, random_state: int = 0) -> None:
        self.units, self.steps, self.random_state = units, steps, random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train from fresh weights."""
        sequences, target = validate_data(self, X, y, y_numeric=True)
        rng = np.random.default_rng(self.random_state)
        rows = rng.integers(len(target), size=whole_number(self.steps, "steps", 1) * BATCH)
        self.x_scale_, self.y_scale_ = sequences.std() or 1.0, target.std() or 1.0
        self.y_mean_ = target.mean()
        fresh = _network(self.n_features_in_, self.units, int(rng.integers(2**30)))
        with _one_at_a_time:
            network, untrained = _compiled(self.n_features_in_, self.units, self.steps)
            network.set_weights(fresh.get_weights())
            network.optimizer.set_weights(untrained)
            scaled = (target[rows] - self.y_mean_) / self.y_scale_
            network.fit(self._scaled(sequences[rows]), scaled, BATCH, shuffle=False, verbose=0)
            self.weights_ = network.get_weights()
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Return a forecast for each row."""
        check_is_fitted(self)
        sequences = self._scaled(validate_data(self, X, reset=False))
        # Whole batches only, since JAX compiles anew for every shape that it meets.
        padded = np.pad(sequences, [(0, -len(sequences) % (8 * BATCH)), (0, 0), (0, 0)])
        with _one_at_a_time:
            network, _ = _compiled(self.n_features_in_, self.units, self.steps)
            network.set_weights(self.weights_)
            scaled = network.predict(padded, 8 * BATCH, verbose=0)[: len(sequences), 0]
        return self.y_mean_ + self.y_scale_ * scaled.astype(float)

    def _scaled(self, sequences: Array) -> Any:
        return (sequences / self.x_scale_).astype(np.float32)[:, :, None]


def _keras() -> Any:
    os.environ.setdefault("KERAS_BACKEND", "jax")
    with needs("models"):
        return import_module("keras")


def _network(length: int, units: int, seed: int) -> Any:
    keras = _keras()
    start = keras.initializers
    lstm = keras.layers.LSTM(
        whole_number(units, "units", least=1),
        kernel_initializer=start.GlorotUniform(seed),
        recurrent_initializer=start.GlorotUniform(seed + 1),
    )
    readout = keras.layers.Dense(1, kernel_initializer="zeros")
    return keras.Sequential([keras.Input((length, 1)), lstm, readout])


@cache
def _compiled(length: int, units: int, steps: int) -> tuple[Any, list[Any]]:
    """Return a network and its optimiser's first state. Compiling takes longer than a fit."""
    optimisers, network = _keras().optimizers, _network(length, units, seed=0)
    network.compile(optimisers.Adam(optimisers.schedules.CosineDecay(RATE, steps)), loss="mse")
    network.optimizer.build(network.trainable_variables)
    return network, [variable.numpy() for variable in network.optimizer.variables]

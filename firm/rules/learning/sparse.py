"""Hypotheses under which only a few signals matter, and always will: a spike-and-slab prior.

Each true weight is 0 (the spike) or, by a small chance, normal and nearly always positive (the
slab). Summing over every choice of useful signals would take too long. So each signal is judged
alone, on what the others' expected weights leave unexplained, and that is repeated. This is
mean-field variational inference. It is exact for uncorrelated signals, and otherwise can only
understate the likelihood.
"""

from itertools import product

import numpy as np
from scipy.special import expit, ndtr

from firm._base.arrays import Array
from firm.rules.learning.readings import Readings

USEFUL = [2, 6, 18]  # how many signals are expected to matter, up to half of them
SLABS = [0.025, 0.07]  # the typical weight of one that does, as an IC
HYPOTHESES = [(0.0, np.inf, slab * n**0.5, 1, n) for n, slab in product(USEFUL, SLABS)]
RIGHT_SIGN = 0.98  # the chance that a useful signal was given the right sign
ROUNDS = 8


def prior(few: float) -> Array:
    """Share the chance ``few`` among the hypotheses."""
    return np.full(len(HYPOTHESES), few / len(HYPOTHESES))


def explain(readings: Readings) -> tuple[Array, Array]:
    """Return each hypothesis's log likelihood, less that of pure noise, and its mean weights.

    The readings have a leading axis of dates. After it come hypotheses and signals.
    """
    values, vectors, seen, noise, _, constant, _ = readings
    # For weights that never change, that log likelihood is w'b - w'A w / 2.
    loadings, constant = vectors * np.sqrt(values)[:, None], constant[:, :1]
    A = loadings * (constant @ constant.mT / noise[:, None]) @ loadings.mT
    b = constant @ seen[:, 0] / noise[:, None] @ loadings.mT
    T, _, K = b.shape
    own = np.linalg.diagonal(A)[:, None]
    shared = A - own * np.eye(K)

    useful, slab = np.transpose(list(product(USEFUL, SLABS)))[:, :, None]
    chance = np.minimum(useful / K, 0.5)

    def judged(left: Array) -> tuple[Array, Array]:
        """Return the evidence and the weights, if ``left`` is each signal's own part of ``b``."""
        for_slab, if_useful = _slab(left, own, slab)
        w = expit(for_slab + np.log(chance / (1 - chance))) * if_useful
        alone = np.logaddexp(np.log(1 - chance), np.log(chance) + for_slab)
        return np.sum(alone + w * (b - left - w @ shared / 2), axis=2, keepdims=True), w

    # Like signals would all claim the same IC at once. So step, and halve a step that does harm.
    left, step = np.zeros((T, len(slab), K)), np.full(slab.shape, 0.5)
    evidence, w = judged(left)
    for _ in range(ROUNDS):
        tried = left + step * (b - w @ shared - left)
        new_evidence, new_w = judged(tried)
        better = new_evidence > evidence - 1e-9  # so that rounding cannot decide
        left, w = np.where(better, tried, left), np.where(better, new_w, w)
        evidence = np.where(better, new_evidence, evidence)
        step = np.where(better, np.minimum(1.2 * step, 1), step / 2)
    return evidence[..., 0], w


def _slab(b: Array, a: Array, slab: Array) -> tuple[Array, Array]:
    """Return the log of ``exp(w b - a w**2 / 2)`` averaged over the slab, and the mean ``w``."""
    sd = 1 / np.sqrt(a + slab**-2)
    z = b * sd
    lean = 2 * RIGHT_SIGN - 1
    on_its_side = 1 - RIGHT_SIGN + lean * ndtr(z)
    evidence = z**2 / 2 + np.log(2 * on_its_side * sd / slab)
    density = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    return evidence, sd * (z + lean * density / on_its_side)

"""Working in blocks, with threads or without, changes no answer and no input."""

import numpy as np
import pytest
from samples import planted, same

import firm
from firm import combine
from firm._base import blocks

CALLS = {
    "zscore": lambda X, y: combine.zscore(X),
    "ic_series": lambda X, y: combine.ic_series(X[:, :, 0], y),
    "ic_matrix": lambda X, y: combine.ic_matrix(X, y, "rank"),
    "blend": lambda X, y: combine.blend(X, [1, 2, 3, 4]),
    "ic_weights": lambda X, y: combine.ic_weights(y),
    "max_icir": lambda X, y: combine.max_icir(y),
    "toward_equal": lambda X, y: combine.toward_equal(y[0], 0.5),
    "ridge": lambda X, y: combine.ridge(X, y, 0.1),
    "lasso": lambda X, y: combine.lasso(X, y, 0.01),
    "nnls": lambda X, y: combine.nnls(X[0], y[0]),
    "stack": lambda X, y: combine.stack(X, y, combine.time_folds(24, 3)),
    "orth_sequential": lambda X, y: combine.orth_sequential(X),
    "orth_symmetric": lambda X, y: combine.orth_symmetric(X),
    "residualise_on": lambda X, y: combine.residualise_on(y, X),
    "compare": lambda X, y: firm.compare(firm.Panel(X, y)).ic.to_numpy(),
}


def gaps_after_the_first_date():
    X, y = planted(gaps=0.1)
    X[0], y[0] = (values[0] for values in planted())
    X[5, 5, 0] = np.inf
    return X, y


@pytest.mark.parametrize("threads", ["1", "3"])
@pytest.mark.parametrize("name", CALLS)
def test_many_blocks_give_what_one_does(name, threads, monkeypatch):
    expected = CALLS[name](*gaps_after_the_first_date())
    monkeypatch.setattr(blocks, "BLOCK_SIZE", 5 * 30 * 4)  # five dates, and a shorter last block
    monkeypatch.setenv("OMP_NUM_THREADS", threads)
    same(CALLS[name](*gaps_after_the_first_date()), expected, atol=1e-12)


@pytest.mark.parametrize("name", CALLS)
def test_no_function_changes_its_input(name):
    X, y = gaps_after_the_first_date()
    CALLS[name](X, y)
    np.testing.assert_equal((X, y), gaps_after_the_first_date())
    assert X.flags.writeable
    assert y.flags.writeable


@pytest.mark.parametrize("name", CALLS)
def test_where_no_thread_can_start(name, monkeypatch, request):
    expected = CALLS[name](*gaps_after_the_first_date())
    monkeypatch.setattr(blocks, "BLOCK_SIZE", 5 * 30 * 4)
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    request.getfixturevalue("no_threads")
    same(CALLS[name](*gaps_after_the_first_date()), expected, atol=1e-12)


def test_draws_run_where_no_thread_can_start(no_threads):
    assert firm.experiments.repeat(lambda seed: seed**2, 3).tolist() == [0, 1, 4]

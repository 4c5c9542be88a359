"""Many draws run unchanged on joblib's Dask backend."""

import joblib
import pandas as pd
from distributed import Client

from firm import experiments


def test_a_local_cluster_gives_the_same_numbers(tmp_path):
    alone = experiments.small_universe("drifting", draws=4, n_jobs=1)
    cluster = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with Client(**cluster, local_directory=tmp_path) as client, joblib.parallel_config("dask"):
        spread = experiments.small_universe("drifting", draws=4)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    pd.testing.assert_frame_equal(spread, alone, check_exact=True)

"""Time a comparison with costs on a large panel, and measure the memory that it adds."""

import time
import tracemalloc

import numpy as np

import firm

SHAPE = (1260, 2000, 40)


def main() -> None:
    rng = np.random.default_rng(0)
    X = firm.synthmkt.worlds.persist(rng.standard_normal(SHAPE), np.linspace(0, 0.99, SHAPE[2]))
    y = 0.02 * (rng.standard_normal(SHAPE[:2]) + 0.002 * X.sum(axis=2))
    X[rng.random(SHAPE[:2]) < 0.05] = np.nan
    panel, costs = firm.Panel(X, y), firm.trading.Costs()

    def verdict(rules: list[str] | None) -> str:
        fresh = panel.replace()  # so that its moments are counted too
        return repr(firm.compare(fresh, rules, 60, costs=costs, capital=1e8, periods_per_year=252))

    for label, rules in [("adaptive and net", ["adaptive", "net"]), ("the default rules", None)]:
        start = time.perf_counter()
        verdict(rules)
        seconds = time.perf_counter() - start
        tracemalloc.start()
        verdict(rules)
        copies = tracemalloc.get_traced_memory()[1] / X.nbytes
        tracemalloc.stop()
        print(f"{label}: {seconds:.1f} s, and {copies:.2f} extra copies of the panel")


if __name__ == "__main__":
    main()

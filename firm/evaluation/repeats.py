"""Find signals that are exact blends of others, which no correlation between two would show."""

import numpy as np

from firm.combine.solvers import NEGLIGIBLE, informative_directions
from firm.panel import Panel

DATES_SAMPLED, MOST_LISTED = 5, 8


def repeats(panel: Panel) -> list[str]:
    """Return a sentence on the signals that the others fully explain on most dates, if any do."""
    K = len(panel.signals)
    dates = np.flatnonzero(panel.moments.n > K + 1)  # with fewer names, every signal is explained
    if not dates.size:
        return []
    explained, spare = [], []
    for t in dates[np.linspace(0, len(dates) - 1, DATES_SAMPLED).astype(int)]:
        gram = panel.moments.gram[t]
        varies = np.diag(gram) > NEGLIGIBLE
        _, vectors = informative_directions(gram)
        vectors = vectors[:, vectors.any(axis=0)]
        explained.append(varies & (np.sum(vectors**2, axis=1) < 1 - 1e-6))
        spare.append(varies.sum() - vectors.shape[1])
    labels = [str(signal) for signal in panel.signals[np.median(explained, axis=0) > 0]]
    if not labels:
        return []
    listed = ", ".join(labels[:MOST_LISTED])
    if len(labels) > MOST_LISTED:
        listed += f" and {len(labels) - MOST_LISTED} more"
    return [
        f"The {K} signals hold only {K - int(np.median(spare))} different things, because each of "
        f"these is an exact blend of the others listed: {listed}."
    ]

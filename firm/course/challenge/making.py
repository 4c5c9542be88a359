"""Write a challenge: the handout, and beside it the secret."""

import secrets
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from firm import trading
from firm._base.arrays import Array, whole_number
from firm._base.pages import render
from firm.combine import blend
from firm.combine.weights import unit_weights
from firm.course.challenge.judging import costs_of, traded
from firm.course.challenge.secret import RIVALS, SECRET, Secret
from firm.course.challenge.traps import TRAPS
from firm.course.challenge.world import LEVELS, World, draw
from firm.evaluation.walkforward import compare
from firm.panel import Panel
from firm.rules.costed import lasting_share

ORACLES_RATES = [1, 0.7, 0.5, 0.35, 0.25, 0.15, 0.1]
Rival = tuple[Array, float]  # its scores on the future's dates, and its rate


def make(folder: str | Path, seed: int | None = None, level: str = "easy") -> Path:
    """Write a challenge into ``folder``, and return the folder within it that is handed out.

    Whoever knows the ``seed`` can make the same challenge, so by default it has 128 random bits.
    """
    folder = Path(folder).expanduser()
    if level not in LEVELS:
        raise ValueError(f"level must be 'easy' or 'hard', not {level!r}")
    seed = secrets.randbits(128) if seed is None else whole_number(seed, "seed", least=0)
    if any((folder / name).exists() for name in [SECRET, "handout", "entries"]):
        raise ValueError(f"{folder} already holds a challenge; choose another folder")

    world = draw(seed, LEVELS[level])
    secret = secret_of(world, seed, level)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".") as drafts:
        draft = Path(drafts) / "handout"
        draft.mkdir()
        _write_handout(draft, world)
        secret.save(folder)
        return draft.rename(folder / "handout")


def tables_of(world: World) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the history and the future, as they are handed out."""
    rows, table = world.level.history * world.level.names, world.files.reset_index()
    return table[:rows].assign(next_return=world.returns.ravel()[:rows]), table[rows:]


def secret_of(world: World, seed: int, level: str) -> Secret:
    H, K, labels = world.level.history, len(world.theme), world.labels
    dates = world.files.index.unique("date").tolist()
    weights, oracle = _oracle(world)
    rivals = _rules(world) | {"oracle": oracle}
    wild = world.files[[labels[k] for k in world.traps.get("wild values", [])]].to_numpy()
    themes = [
        {"signals": [labels[k] for k in np.flatnonzero(world.theme == j)], "trap": theme.trap}
        | {"keep": theme.keep, "risk": theme.risk}
        | {"before": theme.ic[:H].mean(), "after": theme.ic[H:].mean()}
        | {"died": dates[np.count_nonzero(theme.ic)] if theme.trap == "dead" else ""}
        for j, theme in enumerate(world.themes)
    ]
    return Secret(
        seed=str(seed),
        level=level,
        cost=world.cost,
        dates=dates[H:],
        names=world.files.index.unique("name").tolist(),
        signals=labels[:K],
        traps={trap: [labels[k] for k in signals] for trap, signals in world.traps.items()},
        themes=themes,
        rates={name: rate for name, (_, rate) in rivals.items()},
        returns=world.returns[H:],
        values=world.values[H:].astype(np.float32),
        sound=world.sound[H:],
        wild=wild.reshape(*world.returns.shape, wild.shape[1])[H:],
        best=unit_weights(weights.mean(axis=0)),
        rivals=np.array([trading.positions(*rival) for rival in rivals.values()]),
    )


def _rules(world: World) -> dict[str, Rival]:
    """Fit three rules to the history as it stands, traps and all, and hold what they choose."""
    H = world.level.history
    table = world.files.assign(next_return=world.returns.ravel())
    panel = Panel.from_frame(table, name="name", missing=[])
    known = Panel(panel.X[:H], panel.y[:H], missing=[])
    result = compare(known, ["adaptive", "net"], costs=costs_of(world.cost), periods_per_year=12)
    fitted = {rule: result.blend(rule) for rule in RIVALS[:-1]}
    return {k: (blend(panel.X[H:], v.weights.to_numpy()), v.rate) for k, v in fitted.items()}


def _oracle(world: World) -> tuple[Array, Rival]:
    """Weigh each theme by its true IC over its variance, times how much of it will last."""
    H, themes = world.level.history, world.themes
    X = np.where(world.sound, world.values, np.nan)[H:]
    worth = np.array([t.ic[H:] / (t.risk**2 + 1 / world.level.names) for t in themes]).T
    keep = np.array([theme.keep for theme in themes])

    def weights(rate: float) -> Array:
        return unit_weights(worth * lasting_share(rate, keep) @ world.blends)

    def earned(rate: float) -> float:
        book = trading.positions(blend(X, weights(rate)), rate)
        return traded(book, world.returns[H:], world.cost).sharpe.mean

    rate = max(ORACLES_RATES, key=earned)
    return weights(rate), (blend(X, weights(rate)), rate)


def _write_handout(folder: Path, world: World) -> None:
    history, future = tables_of(world)
    history.to_csv(folder / "history.csv", index=False, lineterminator="\n")
    future.to_csv(folder / "future.csv", index=False, lineterminator="\n")
    brief = render(
        "course/challenge/brief.md",
        level=world.level,
        cost=world.cost,
        signals=world.files.columns,
        future=future,
        traps=TRAPS,
    )
    (folder / "brief.md").write_text(brief, encoding="utf-8")
    starter = Path(__file__).with_name("starter.ipynb").read_text(encoding="utf-8")
    starter = starter.replace("COST = 0.0 ", f"COST = {world.cost:g} ")
    (folder / "starter.ipynb").write_text(starter, encoding="utf-8")

"""What scoring needs to know. It is stored whole, so no later release need draw the same world."""

import json
import zipfile
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from firm._base.arrays import Array
from firm._base.files import drafted

FORMAT = 1  # of the secret, and of the entries that are kept beside it
SECRET = "secret.npz"
RIVALS = ["equal", "adaptive", "net", "oracle"]


@dataclass(frozen=True, eq=False)
class Secret:
    """The arrays cover the future's dates. Copies of a signal are left out of them."""

    seed: str
    level: str
    cost: float
    dates: list[str]
    names: list[str]
    signals: list[str]
    traps: dict[str, list[str]]  # the signals of each
    themes: list[dict[str, Any]]  # each one's signals, speed, risk and ICs
    rates: dict[str, float]  # at which each rival trades

    returns: Array  # (dates, names)
    values: Array  # (dates, names, signals) with variance 1 and no gaps
    sound: np.ndarray  # the same shape: was the true value on show?
    wild: Array  # (dates, names, 0 or 1) the signal with wild values, as it was shown
    best: Array  # (signals,) the oracle's mean weights
    rivals: Array  # (rivals, dates, names) their scores

    def save(self, folder: Path) -> None:
        arrays = {k: v for k, v in vars(self).items() if isinstance(v, np.ndarray)}
        facts = {k: v for k, v in vars(self).items() if k not in arrays}
        write_arrays(folder / SECRET, facts, arrays)

    @classmethod
    def load(cls, folder: Path) -> "Secret":
        if not (folder / SECRET).exists():
            advice = "Name the folder that firm challenge made, which only its maker has"
            if (folder.resolve().parent / SECRET).exists():
                advice = "Name the folder above it"
            if folder.is_file():
                advice = "Name the challenge's folder first, and then the files"
            raise ValueError(f"{folder} has no {SECRET}. {advice}")
        stored = read_arrays(folder / SECRET)
        return cls(**{field.name: stored[field.name] for field in fields(cls)})


def write_arrays(path: Path, facts: dict[str, Any], arrays: dict[str, Any]) -> None:
    """Write numbers and JSON, which run no code when they are read."""
    with drafted(path) as draft, draft.open("wb") as file:
        np.savez(file, facts=json.dumps({"format": FORMAT} | facts), **arrays)


def read_arrays(path: Path) -> dict[str, Any]:
    try:
        with np.load(path) as file:
            stored = dict(file)
        stored |= json.loads(stored.pop("facts").item())
        version = stored.pop("format")
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile):
        raise ValueError(f"{path} is damaged. It has not been changed") from None
    if version != FORMAT:
        raise ValueError(f"{path} has format {version}; upgrade the course to read it")
    return stored

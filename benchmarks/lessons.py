"""Run each lesson alone, as a learner would, and list the cells that keep them waiting."""

import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTICED = 3  # seconds


class Watched(NotebookClient):
    """Notes when each cell starts, and whether it shows a bar."""

    async def async_execute_cell(self, cell, index, **options):
        self.has_bar, start = False, time.perf_counter()
        await super().async_execute_cell(cell, index, **options)
        self.waits.append((time.perf_counter() - start, index, self.has_bar))

    def process_message(self, message, cell, index):
        self.has_bar |= "ProgressModel" in str(message["content"])[:2000]
        return super().process_message(message, cell, index)


def main() -> None:
    for path in [*map(Path, sys.argv[1:])] or sorted(Path("notebooks").glob("*.ipynb")):
        client = Watched(nbformat.read(path, 4), resources={"metadata": {"path": path.parent}})
        client.waits = []
        client.execute()
        long = [
            f"{s:.0f} s in cell {k}{'' if bar else ' (no bar)'}"
            for s, k, bar in client.waits
            if s > NOTICED
        ]
        print(
            f"{path.stem}: {sum(s for s, *_ in client.waits):.0f} s.", "; ".join(long), flush=True
        )


if __name__ == "__main__":
    main()

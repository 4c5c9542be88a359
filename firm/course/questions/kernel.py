"""Run someone's cells one at a time, so that no cell can take the others down with it."""

import json
import os
import re
import subprocess
import time
from ast import literal_eval
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any, Self

import psutil
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

GRACE = 2  # seconds for an interrupted cell to stop, before its kernel is killed
POLL = 0.05
LONGEST_SOCKET = 95  # bytes; macOS allows 103, and Jupyter adds an ending


def call_in_kernel(module: str, function: str, *args: Any) -> str:
    """Return code that calls a function of the course, and leaves no name behind."""
    return f"__import__('firm.course.{module}').course.{module}.{function}(*{args!r})"


# Nobody reads the output, so it is dropped where it starts. "inside" notes where errors happen.
PRELUDE = call_in_kernel("questions.inside", "prepare")


@dataclass(frozen=True)
class Limits:
    """How long a cell may run, and how much memory and time a notebook may take."""

    seconds: float = 30
    megabytes: float = float("inf")
    seconds_in_all: float = float("inf")


class CellFailed(Exception):
    """A cell did not finish. The message names the cause."""


class Kernel:
    """A kernel of this same Python, whatever the notebook asks for. It recovers from dying."""

    def __init__(
        self,
        folder: Path,
        limits: Limits,
        env: Mapping[str, str] | None = None,
        prelude: str = "",
        stop: Event | None = None,
    ) -> None:
        self.folder, self.limits, self.stop = folder, limits, stop or Event()
        self.env = dict(os.environ if env is None else env)
        self.history = [PRELUDE, prelude]  # what a new kernel must run to catch up

    def __enter__(self) -> Self:
        self.scratch = TemporaryDirectory(prefix="firm-", ignore_cleanup_errors=True)
        self.alive = False
        return self

    def __exit__(self, *_: object) -> None:
        self._kill()
        self.scratch.cleanup()

    def run(self, code: str) -> None:
        """Run a cell, or raise ``CellFailed``."""
        self._revive()
        try:
            self._execute(code)
        except CellFailed as failure:
            # What a cell defined before an error is still there, and so must be replayed.
            if self.alive and not failure.args[1:]:
                self.history.append(code)
            raise CellFailed(failure.args[0]) from None
        self.history.append(code)

    def ask(self, function: str, *args: Any) -> Any:
        """Return what a function of ``inside`` returns in the kernel."""
        self._revive()
        call = call_in_kernel("questions.inside", function, *args)
        try:
            reply = self._execute("", {"it": call})["it"]
            return json.loads(literal_eval(reply["data"]["text/plain"]))
        except CellFailed as failure:
            raise CellFailed(failure.args[0]) from None
        except (KeyError, ValueError, SyntaxError, TypeError):
            raise CellFailed("the answer could not be read from the notebook") from None

    def _revive(self) -> None:
        while not self.alive:
            self._start()
            for k, code in enumerate(self.history):
                try:
                    self._execute(code, seconds=60 if k < 2 else None)
                except CellFailed as failure:
                    if k < 2:
                        raise OSError(
                            f"a Python kernel could not start: {failure.args[0]}"
                        ) from None
                if not self.alive:
                    del self.history[k]
                    break

    def _start(self) -> None:
        scratch = Path(self.scratch.name)
        # Sockets in a private folder, where the system allows them. Otherwise, ports on localhost.
        socket = str(scratch / "k")
        fits = len(os.fsencode(socket)) <= LONGEST_SOCKET
        private = {"transport": "ipc", "ip": socket} if os.name == "posix" and fits else {}
        self.manager = KernelManager(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            connection_file=str(scratch / "kernel.json"),
            **private,
        )
        self.manager.start_kernel(
            cwd=str(self.folder),
            env=self.env | {"IPYTHONDIR": str(scratch), "MPLBACKEND": "agg", "PYTHONSAFEPATH": "1"},
            extra_arguments=["--HistoryManager.enabled=False"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.process, self.alive = psutil.Process(self.manager.provisioner.pid), True  # type: ignore[union-attr]
        self.client = self.manager.blocking_client()
        self.client.start_channels(iopub=False, stdin=False, hb=False, control=False)

    def _kill(self) -> None:
        if self.alive:
            self.alive = False
            for process in self._family():
                with suppress(psutil.Error):
                    process.kill()
            self.client.shell_channel.stop()
            self.manager.shutdown_kernel(now=True)

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return [*self.process.children(recursive=True), self.process]
        return []

    def _megabytes(self) -> float:
        total = 0
        for process in self._family():
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total / 1e6

    def _execute(
        self, code: str, expressions: dict[str, str] | None = None, seconds: float | None = None
    ) -> Any:
        seconds = seconds or self.limits.seconds
        self.client.execute(
            code, user_expressions=expressions, allow_stdin=False, stop_on_error=False
        )
        late = f"still running after {seconds:g} seconds"
        reply = self._reply(seconds)
        if reply is None:
            self.manager.interrupt_kernel()
            if (reply := self._reply(GRACE)) is None:
                self._kill()
            raise CellFailed(late + (_line(reply) if reply else ""), "do not replay")
        if reply["status"] == "ok":
            return reply["user_expressions"]
        if reply.get("ename") == "StdinNotImplementedError":
            raise CellFailed(f"waits for input(), which nobody can type{_line(reply)}")
        detail = re.split(r"\n| \(\S+, line \d+\)$", str(reply.get("evalue")))[0][:200]
        # From Python 3.13, an unclosed bracket raises a private kind of SyntaxError.
        kind = str(reply.get("ename")).replace("_IncompleteInputError", "SyntaxError")
        raise CellFailed(f"{kind}: {detail}{_line(reply)}")

    def _reply(self, seconds: float) -> dict[str, Any] | None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            if self.stop.is_set():
                raise KeyboardInterrupt
            with suppress(Empty):
                return self.client.get_shell_msg(timeout=POLL)["content"]
            if not self.manager.is_alive():
                self._kill()
                raise CellFailed("the kernel died")
            if self._megabytes() > self.limits.megabytes:
                self._kill()
                raise CellFailed(f"used more than {self.limits.megabytes:g} MB of memory")
        return None


def _line(reply: dict[str, Any]) -> str:
    where = "".join(reply.get("traceback", [])[-1:])
    return f", {where[:200]}" if re.match(r"at line \d+", where) else ""

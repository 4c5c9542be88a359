"""Keep a student's code in its own folder. This runs inside their kernel.

It uses Python's audit hooks, which see what Python itself does. That stops accidents and snooping,
but not someone who sets out to break it with native code.
"""

import os
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from IPython.core.getipython import get_ipython

SYSTEM = ["/usr", "/lib", "/etc", "/sys", "/dev/urandom", "/System", "/Library", "/proc/self"]
READS = {"os.listdir", "os.scandir"}
WRITES = {
    "os.chmod", "os.chown", "os.link", "os.mkdir", "os.remove", "os.rename", "os.rmdir",
    "os.symlink", "os.truncate", "os.utime", "shutil.rmtree", "sqlite3.connect",
}  # fmt: skip
REFUSED = {
    "os.exec", "os.fork", "os.forkpty", "os.kill", "os.killpg", "os.posix_spawn", "os.spawn",
    "os.startfile", "os.system", "subprocess.Popen", "socket.connect", "socket.getaddrinfo",
    "socket.gethostbyname", "socket.sendto",
}  # fmt: skip
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
LARGEST_FILE = 100_000_000  # bytes


def put_up(hidden: Sequence[str]) -> None:
    """From now on, write only in the current folder, and read only that and installed software."""
    own, libraries = _real(["."]), [p for p in sys.path if "-packages" in p]
    software = [sys.prefix, sys.base_prefix, str(Path(__file__).parents[2]), *libraries, *SYSTEM]
    readable, secret = _real(software), _real(hidden)
    # A hidden folder may hold the software itself, as when a .venv lies in the course folder.
    secret = tuple(s for s in secret if not any(r.startswith(s) for r in readable))

    def guard(event: str, args: tuple[Any, ...]) -> None:
        if event in REFUSED and not (event == "os.kill" and args[0] == os.getpid()):
            raise PermissionError("other programs and the network are closed during grading")
        if event == "open" or event in READS or event in WRITES:
            reads = event in READS or (event == "open" and not args[2] & WRITING)
            paths = [
                a
                for a in args[: 1 if event == "open" else 2]
                if isinstance(a, str | bytes | os.PathLike)
            ]
            for path in _real(paths):
                public = reads and path.startswith(readable) and not path.startswith(secret)
                if not (public or path.startswith(own) or path == os.devnull + os.sep):
                    raise PermissionError("files outside your own folder are closed during grading")

    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_FILE, LARGEST_FILE))
    shell: Any = get_ipython()  # a "!pip install" line should not cost the rest of its cell
    shell.system = shell.getoutput = lambda *_, **__: None
    _stand_in_for_other_hosts(shell)
    sys.addaudithook(guard)


class _Anything(ModuleType):
    """Stands for a module, and for whatever is taken from it or called."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *_: Any, **__: Any) -> None:
        return None


def _stand_in_for_other_hosts(shell: Any) -> None:
    """Colab's module, and magics that set up a screen or a folder, are no part of an answer."""
    sys.modules["google.colab"] = _Anything("google.colab")
    if find_spec("google") is None:
        sys.modules["google"] = _Anything("google")
    for name in ["matplotlib", "load_ext", "autoreload", "cd", "conda"]:
        shell.register_magic_function(lambda _: None, magic_name=name)


def _real(paths: Sequence[Any]) -> tuple[str, ...]:
    return tuple(os.path.join(os.path.realpath(os.fsdecode(path)), "") for path in paths)

"""A compiler, and what it is asked to build for."""

import os
import platform
import shlex
import shutil
import subprocess
from dataclasses import dataclass, replace
from functools import cache

from widebench.harness.errors import UsageError
from widebench.harness.targets import Target

_COMMON_FLAGS = ("-std=c++20", "-O2", "-fPIC", "-fvisibility=hidden", "-Wall", "-Wextra")


@dataclass(frozen=True)
class Toolchain:
    compiler: str  # an absolute path
    arch: str
    flags: tuple[str, ...] = ()  # for every compile and link
    tuning: tuple[str, ...] = ()  # the target's, for implementations only
    static: bool = False

    @classmethod
    def native(cls, compiler: str | None = None) -> "Toolchain":
        """`compiler` may carry flags, as in "g++ -O3". It defaults to $CXX, and then to what is installed."""
        command = (
            compiler or os.environ.get("CXX") or next(filter(shutil.which, ("c++", "g++", "clang++")), "")
        )
        try:
            name, *flags = [command] if shutil.which(command) else shlex.split(command) or ["c++"]
        except ValueError as error:
            raise UsageError(f"cannot read the compiler {command!r}: {error}") from error
        path = shutil.which(name)
        if path is None:
            raise UsageError(f"the C++ compiler {name!r} is not installed; on Debian, install g++")
        toolchain = cls(os.path.abspath(path), platform.machine(), tuple(flags))  # noqa: PTH100 (keep links)
        if not toolchain.accepts(("-std=c++20",)):
            raise UsageError(
                f"{command} cannot compile C++20; use GCC 11 or Clang 16, or later, with valid flags"
            )
        return toolchain

    @property
    def version(self) -> str:
        return _version(self.compiler)

    @property
    def compile_flags(self) -> tuple[str, ...]:
        return (*_COMMON_FLAGS, *self.flags)

    def accepts(self, flags: tuple[str, ...]) -> bool:
        return _accepts(self.compiler, self.flags + flags)

    def tuned_for(self, target: Target) -> "Toolchain":
        flags = next(filter(self.accepts, target.flags), ())
        return replace(self, tuning=(*flags, *(f"-D{define}" for define in target.defines)))


@cache
def _version(compiler: str) -> str:
    banner = subprocess.run([compiler, "--version"], capture_output=True, text=True, check=False).stdout
    return banner.partition("\n")[0]


@cache
def _accepts(compiler: str, flags: tuple[str, ...]) -> bool:
    command = [compiler, *flags, "-Werror", "-fsyntax-only", "-x", "c++", os.devnull]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0

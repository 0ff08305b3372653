"""nanobench's loop and clock."""

from widebench.harness.backends import Package
from widebench.harness.engines import _library

MAIN = "engines/nanobench.cpp"
PACKAGE = Package(name="nanobench", target="nanobench::nanobench")

measure = _library.measure

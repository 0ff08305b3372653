"""Google Benchmark's loop and clock."""

from widebench.harness.backends import Package
from widebench.harness.engines import _library

MAIN = "engines/google_benchmark.cpp"
PACKAGE = Package(name="benchmark", version="1.7", target="benchmark::benchmark", debian="libbenchmark-dev")

measure = _library.measure

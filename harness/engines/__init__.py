"""Ways to time a prepared sweep: one module each, named as `--engine` names it.

A module has `MAIN`, the runner source that it needs (runner/engine.hpp says how to write one), and
`measure(findings)`. It has `PACKAGE` if that source needs a library, and `USUAL_EVENTS` if it takes
`--events`.
"""

"""Named tables: a definition says what each cell is, and the papers, the references and the runs fill it."""

from widebench.analysis.papers.timings import requests_for

__all__ = ["requests_for"]

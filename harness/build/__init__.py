"""Compiles implementations and the runner into a cache."""

"""Attacks of birthday cost, run on the references at block sizes small enough to finish."""

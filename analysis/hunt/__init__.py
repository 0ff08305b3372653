"""Searches a black box for attacks that nobody wrote down. `run.hunt_mode` is the way in."""

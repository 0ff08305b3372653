"""Sweeps on other machines, which need only SSH and a POSIX shell.

`driver` runs playbooks/sweep.yml. Each task of its `widebench` role calls one of `steps` for one host.
"""

---
# An empty value leaves that setting alone.
widebench_tuning_governor: performance
widebench_tuning_turbo: false
widebench_tuning_perf_event_paranoid: 2  # the strictest level at which a user may count their own cycles

# The host restores its settings by itself after this long, should the controller be gone.
widebench_tuning_seconds: 3600
# What /sys, /proc and /run are under.
widebench_tuning_root: /

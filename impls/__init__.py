"""What is measured: modes, their primitives and backends. Knows nothing of the harness."""

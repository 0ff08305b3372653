"""How modes are built, verified and timed. Knows no mode by name."""

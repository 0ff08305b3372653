"""The parts that references share."""

"""Named attacks, run through an oracle that counts their queries. `run.attack_mode` is the way in."""

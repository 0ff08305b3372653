"""One folder per family of modes."""

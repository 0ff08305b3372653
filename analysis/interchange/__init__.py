"""Other tools' figures, in and out."""

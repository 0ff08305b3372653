"""Tables, attacks and bounds."""

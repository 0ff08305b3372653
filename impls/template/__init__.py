"""The mode that `widebench new` copies."""

"""The papers' security theorems, evaluated in exact arithmetic."""

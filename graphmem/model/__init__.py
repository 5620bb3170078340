"""The types that every other part shares. No I/O and no clock."""

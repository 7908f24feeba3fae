"""Models that are loaded from a file, and run by the core."""

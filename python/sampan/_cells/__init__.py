"""Runs notebook cells as people paste them, alike in the page and under the runners."""

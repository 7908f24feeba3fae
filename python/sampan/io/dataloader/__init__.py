"""The place in which Paddle keeps `collate`."""

"""Writes each language's view of the ops from their one definition in core/src."""

"""The rows of ops.py, by family."""

from op_row import Row

from op_tables import algebra, elementwise, losses, movement, networks, reductions, sources


def all_rows() -> list[Row]:
    families = (elementwise, reductions, movement, sources, algebra, networks, losses)
    return [row for family in families for row in family.ROWS]

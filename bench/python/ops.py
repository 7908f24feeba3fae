"""Times the ops natively beside PyTorch, and lists the slowest first."""

import textwrap
from importlib import import_module

from op_row import find
from op_tables import all_rows
from ranking import finish, print_ranking, read_options
from turns import measure

TURN_SECONDS = 0.006
BAR = 0.5


def public_ops() -> set[str]:
    """The registry's ops, but for those on state, the internal ones and the in-place forms."""
    schemas = import_module("sampan._generated.schemas").SCHEMAS
    on_state = vars(import_module("sampan._generated.enums").Op).values()
    names = {schema.name for number, schema in enumerate(schemas) if number not in on_state}
    sampan = import_module("sampan")
    public = {name for name in names if find(sampan, name)}
    return {name for name in public if name.removesuffix("_") not in public - {name}}


def main() -> None:
    options = read_options(__doc__, [row.name for row in all_rows()])
    results = list(measure(all_rows, options.chooses, options.rounds, TURN_SECONDS))
    print_ranking("op", results, BAR)
    ops = public_ops()
    missing = sorted(ops - {row.op for row in all_rows()})
    if not options.only:
        text = f"Of {len(ops)} ops, {len(missing)} have no row: {', '.join(missing)}."
        print(f"\n{textwrap.fill(text, 100)}")
    finish(options, results, missing=missing)


if __name__ == "__main__":
    main()

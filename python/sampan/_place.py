class CPUPlace:
    """The main memory, where every tensor is."""

    def __repr__(self) -> str:
        return "Place(cpu)"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CPUPlace)

    def __hash__(self) -> int:
        return hash(CPUPlace)


def check_place(place: object) -> None:
    if place not in (None, "cpu", CPUPlace()):
        raise ValueError(f"there is no place {place!r}: this build of Sampan has only the CPU")

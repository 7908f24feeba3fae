import argparse
from pathlib import Path
from types import ModuleType

from codegen import (
    cpp,
    cpp_classes,
    python,
    python_classes,
    reference,
    typescript,
    typescript_classes,
)
from codegen.declarations import Library

WRITERS: dict[str, tuple[ModuleType, ...]] = {
    "cpp": (cpp, cpp_classes),
    "python": (python, python_classes),
    "typescript": (typescript, typescript_classes),
    "reference": (reference,),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="codegen", description="Generates the ops' bindings.")
    for language in WRITERS:
        parser.add_argument(f"--{language}", type=Path, metavar="DIR")
    folders = vars(parser.parse_args())
    library = Library.read(Path(__file__).parents[2] / "core")
    for language in filter(folders.get, WRITERS):
        files = [item for writer in WRITERS[language] for item in writer.files(library).items()]
        for name, text in files:
            path: Path = folders[language] / name
            # A file that keeps its date causes no rebuild.
            if not path.exists() or path.read_text(encoding="utf-8") != text:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8")


main()

import argparse
from pathlib import Path

from codegen import cpp, python, reference, typescript
from codegen.declarations import Library

WRITERS = {
    "cpp": cpp.files,
    "python": python.files,
    "typescript": typescript.files,
    "reference": reference.files,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="codegen", description="Generates the ops' bindings.")
    for language in WRITERS:
        parser.add_argument(f"--{language}", type=Path, metavar="DIR")
    folders = vars(parser.parse_args())
    library = Library.read(Path(__file__).parents[2] / "core")
    for language, files in WRITERS.items():
        for name, text in files(library).items() if folders[language] else ():
            path: Path = folders[language] / name
            # A file that keeps its date causes no rebuild.
            if not path.exists() or path.read_text(encoding="utf-8") != text:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8")


main()

"""`weighin examples`"""

from pathlib import Path

from weighin.core import InputError

_SHIPPED = Path(__file__).parents[1] / "examples"


def examples() -> None:
    """Copy the files that the tutorials use into ./examples. Those that are there already are kept."""
    folder = Path("examples")
    if folder.exists() and not folder.is_dir():
        raise InputError("there is a file named examples here; rename it, or use another folder")
    folder.mkdir(exist_ok=True)
    shipped = [file for file in _SHIPPED.iterdir() if file.is_file()]
    missing = [file for file in shipped if not (folder / file.name).exists()]
    for file in missing:
        (folder / file.name).write_bytes(file.read_bytes())
    kept = len(shipped) - len(missing)
    print(
        f"Wrote {len(missing)} files to {folder}" + (f", and kept {kept} that were there." if kept else ".")
    )

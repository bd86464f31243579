"""Other people's errors, made fit for one line of ours."""

_LONGEST = 300


def one_line(text: str) -> str:
    """Short, and free of line breaks and terminal escapes."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text[: 10 * _LONGEST]).split())
    return line if len(line) <= _LONGEST else line[: _LONGEST - 3] + "..."


def described(error: BaseException) -> str:
    return one_line(f"{type(error).__name__}: {error}").removesuffix(":")

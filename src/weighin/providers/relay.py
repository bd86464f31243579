"""A reply's text on its way from a backend to the caller, piece by piece."""

from collections.abc import Callable

from weighin.core import CallError, Request, Usage
from weighin.providers.tokens import estimate_prompt, estimate_tokens, estimate_usage

LONGEST_TEXT = 8 * 2**20  # characters, reasoning included


class TooLargeError(CallError):
    def __init__(self, limit: int) -> None:
        super().__init__(f"the reply is larger than {limit // 2**20} MiB")


class Relay:
    """For one attempt. A backend calls it with each piece of text, on the caller's event loop."""

    def __init__(self, on_text: Callable[[str], object], on_life: Callable[[], object] | None = None) -> None:
        self.is_live = False  # the model was asked for a stream, so hanging up stops it
        self._on_text, self._on_life = on_text, on_life
        self._given: list[str] = []
        self._heard: list[str] = []
        self._characters = 0
        self._blank: list[str] = []  # before the first word: a reply that stays empty can still fail over
        self._half = ""  # of a surrogate pair

    def __call__(self, piece: str) -> None:
        if not piece:
            return
        self._hear(piece)
        if self._half or not piece.isascii():
            piece = self._half + piece
            self._half = piece[-1] if "\ud800" <= piece[-1] <= "\udbff" else ""
            piece = printable(piece.removesuffix(self._half))
        self._give(piece)

    def aside(self, piece: str) -> None:
        """What is written and billed, but is not the reply's text: reasoning, or a tool's arguments."""
        if piece:
            self._hear(piece)
            self._show_life()

    @property
    def has_heard(self) -> bool:
        return bool(self._heard)

    @property
    def has_given(self) -> bool:
        return bool(self._given)

    @property
    def tokens(self) -> int:
        """An estimate of all that was written so far."""
        return estimate_tokens("".join(self._heard))

    def used(self, request: Request, *, caller_left: bool = False) -> Usage:
        """The likely bill, if the call ends here. One that fails in silence may have been reasoning."""
        if not (self._heard or (self.is_live and caller_left)):
            return estimate_usage(request)
        written = min(self.tokens, request.settings.get("max_tokens", LONGEST_TEXT))
        return Usage(1, estimate_prompt(request), written, None, estimated=True)

    def finish(self, text: str) -> str:
        """Gives what is left of the reply's `text`, and returns all that the caller was given."""
        if not self._given:
            self._blank.clear()
        self._give(printable(self._half if self._given else text))
        return "".join(self._given)

    def _hear(self, piece: str) -> None:
        self._heard.append(piece)
        self._characters += len(piece)
        if self._characters > LONGEST_TEXT:
            raise TooLargeError(LONGEST_TEXT)

    def _give(self, piece: str) -> None:
        if not self._given:
            self._blank.append(piece)
            piece = "".join(self._blank) if piece.strip() else ""
        if piece:
            self._given.append(piece)
            self._on_text(piece)
            self._show_life()

    def _show_life(self) -> None:
        if self._on_life:
            self._on_life()


def printable(text: str) -> str:
    """Half of a surrogate pair is valid JSON, but can be neither printed nor stored."""
    if text.isascii():
        return text
    paired = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
    return paired.encode(errors="replace").decode()

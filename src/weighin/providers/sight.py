"""Whether a model sees images: as its agent declares, or as its provider's refusal shows."""

import re

from weighin.core import CallError, Request, Usage
from weighin.providers.base import Backend, DeclinedError

# Only words about the model. A complaint about one image, its size or its address must not match.
_REFUSAL = re.compile(
    r"image_url is only supported by certain models"  # OpenAI
    r"|no endpoints found that support image"  # OpenRouter
    r"|unknown variant .image_url"  # DeepSeek
    r"|image inputs? (is|are) not (supported|enabled)"  # llama.cpp, Mistral
    r"|missing data required for image input"  # Ollama
    r"|is not a multimodal model"  # vLLM
    r"|content.? must be a string"  # Groq
    r"|(not|n't) support (image inputs?|images|vision|multimodal)(\W*$|[.,]| requests)",  # Ollama, LM Studio
    re.I,
)


class BlindError(DeclinedError):
    """The request has an image, and the model sees none."""


class Sight:
    """One agent's."""

    def __init__(self, declared: bool | None, backend: Backend) -> None:
        self._known = declared
        self._backend = backend

    @property
    def may_see(self) -> bool:
        return self._backend.sees_images if self._known is None else self._known

    def require(self, request: Request) -> None:
        """An answer that was given without the image must not vote."""
        if not self.may_see and _has_images(request):
            raise BlindError("the model cannot see images; if it can, set vision = true", usage=Usage())

    def succeeded(self, request: Request) -> None:
        if self._known is None and _has_images(request):
            self._known = True

    def refusal_in(self, error: CallError, request: Request) -> BlindError | None:
        """Whatever its status, since llama.cpp and Ollama refuse images with a 500."""
        if not (_has_images(request) and _REFUSAL.search(str(error))):
            return None
        # A model that sees may say the same of content parts in another turn than the user's.
        is_usual = all(m.role == "user" or isinstance(m.get("content"), str | None) for m in request.messages)
        if self._known is None and is_usual:
            self._known = False
        return BlindError(f"the model cannot see images ({error})", usage=error.usage)


def _has_images(request: Request) -> bool:
    return any(message.images for message in request.messages)

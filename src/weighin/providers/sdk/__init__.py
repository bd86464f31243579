"""Models behind an API of their own, called through Pydantic AI, which the `providers` extra installs."""

from weighin.providers.sdk.apis import APIS, NATIVE, RESPONSES_ONLY
from weighin.providers.sdk.backend import SdkModel

__all__ = ["APIS", "NATIVE", "RESPONSES_ONLY", "SdkModel"]

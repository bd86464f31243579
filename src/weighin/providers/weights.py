"""Finding a model's GGUF file: on disk, in our cache, or by download and conversion."""

import logging
import os
from hashlib import blake2b
from pathlib import Path
from typing import Any

from weighin.core import CallError, InputError, WeighinError
from weighin.core.errors import unknown
from weighin.providers.base import described

_SMALL_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"]
_WEIGHTS = ["model*.safetensors"]
_QUANTIZATIONS = ("Q8_0", "Q4_0")

log = logging.getLogger("weighin")


def cache_folder() -> Path:
    if folder := os.environ.get("WEIGHIN_CACHE"):
        return Path(folder).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "weighin"


def gguf_file(model: str, *, build: bool = True) -> Path:
    """The file for a path or a hub name. A `#Q4_0` at the end picks the quantization of a conversion.

    Without `build`, it may not exist yet.
    """
    source, _, quantization = model.partition("#")
    quantization = quantization.upper() or _QUANTIZATIONS[0]
    if quantization not in _QUANTIZATIONS:
        raise unknown("quantization", quantization, _QUANTIZATIONS)
    path = Path(source).expanduser()
    if path.is_file():
        return path.resolve()
    if not path.is_dir() and (
        source.endswith(".gguf") or source.startswith((".", "~")) or path.is_absolute()
    ):
        raise InputError(f"no model at {path}; name a .gguf file, a model's folder or a hub model")
    stem = _fingerprint(path) if path.is_dir() else source.replace("/", "--")
    target = cache_folder() / "models" / f"{stem}.{quantization}.gguf"
    if build and not target.is_file():
        try:
            _build(source, path, target, quantization)
        except InputError as error:
            raise InputError(f"model {source!r}: {error}") from error
        except WeighinError:
            raise
        except Exception as error:
            raise CallError(f"cannot convert {source} into {target.parent}: {described(error)}") from error
    return target


def _fingerprint(folder: Path) -> str:
    """A name that changes when the folder's weights do."""
    files = [(f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in sorted(folder.glob("*.safetensors"))]
    if not files:
        raise InputError(f"no .safetensors file in {folder}; name a model's folder or a .gguf file")
    digest = blake2b(ascii((folder.resolve(), files)).encode(), digest_size=6).hexdigest()
    return f"{folder.resolve().name}-{digest}"


def _build(source: str, path: Path, target: Path, quantization: str) -> None:
    from filelock import FileLock

    from weighin.providers.convert import check_convertible, convert

    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        if target.is_file():  # another process made it meanwhile
            return
        folder = path if path.is_dir() else _download(source)
        check_convertible(folder)
        log.warning("Converting %s, once, to %s", source, target)
        partial = target.with_suffix(".partial")
        try:
            convert(folder, partial, quantization)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download
    from huggingface_hub.utils.tqdm import tqdm

    from weighin.providers.convert import check_convertible

    class Silent(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})  # type: ignore[no-untyped-call]

    try:
        folder = Path(snapshot_download(name, allow_patterns=_SMALL_FILES, tqdm_class=Silent))
        check_convertible(folder)
        files = snapshot_download(name, allow_patterns=_WEIGHTS, dry_run=True, tqdm_class=Silent)
        if not files:
            raise InputError("it has no weights in safetensors; name a .gguf file of this model instead")
        if size := sum(file.file_size or 0 for file in files if file.will_download):
            log.warning("Downloading %s (%s MB) from Hugging Face, once", name, f"{size / 1e6:,.0f}")
        for file in files:
            hf_hub_download(name, file.filename)  # shows its progress on standard error
    except InputError:
        raise
    except Exception as error:
        raise CallError(f"cannot download {name} from Hugging Face: {described(error)}") from error
    return folder

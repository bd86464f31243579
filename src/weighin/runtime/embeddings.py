"""A passage's meaning as a vector, by a small model. Passages and vectors are kept in memory only."""

import json
import logging
import os
import threading
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from weighin.runtime.blocking import about_to_block

_MODEL = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_FILES = ("tokenizer.json", "onnx/model.onnx")
_DOWNLOAD = "91 MB"
_MAX_TOKENS = 256  # what the model was made for
_MAX_CHARACTERS = 4000

_log = logging.getLogger("weighin")
_fetching = threading.Lock()
_loading = threading.Lock()  # a fork waits for it, or ONNX Runtime would be copied half started
_loaded: list[Any] = []  # a fork must neither use its parent's model, whose locks may be held, nor free it


def embedding(text: str) -> Any:
    """A vector of length 1; None if the model cannot be had."""
    about_to_block()
    with _fetching:
        model = _model()
    return model and _embedding(text[:_MAX_CHARACTERS])


@lru_cache(maxsize=4096)
def _embedding(text: str) -> Any:
    import numpy as np

    tokenizer, session = _model()
    ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    mean = session.run(None, inputs)[0][0].mean(axis=0)
    return mean / np.linalg.norm(mean)


@cache
def _model() -> Any:
    """The tokenizer and the network; None if they cannot be had."""
    # Left alone, ONNX Runtime reports to its maker as soon as it is imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        with _loading:
            import onnxruntime  # first, so that nothing is downloaded in vain
        vocabulary, network = _files()
        with _loading:
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = 1  # no thread pool: questions already run side by side
            session = onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
            _loaded.append((_tokenizer(vocabulary), session))
        return _loaded[-1]
    except ImportError as error:
        fix = "pip install onnxruntime tokenizers huggingface-hub, where they have wheels"
        _log.warning("Comparing long answers by their words (%s); for their meaning, run %s", error, fix)
        return None
    except Exception as error:  # offline, disk full, a broken file: each library has its own errors
        cause = type(error).__name__
        _log.warning("%s cannot be loaded (%s); comparing long answers by their words", _MODEL, cause)
        return None


def _tokenizer(path: str) -> Any:
    from tokenizers import Tokenizer

    settings = json.loads(Path(path).read_bytes())
    settings["padding"] = None
    settings["truncation"]["max_length"] = _MAX_TOKENS
    tokenizer = Tokenizer.from_str(json.dumps(settings))
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer  # a step since version 1.0


def _files() -> list[str]:
    from huggingface_hub import hf_hub_download

    try:
        return [hf_hub_download(_MODEL, name, revision=_REVISION, local_files_only=True) for name in _FILES]
    except FileNotFoundError:
        _log.warning("Downloading %s (%s), once, to compare long answers by meaning", _MODEL, _DOWNLOAD)
        return [hf_hub_download(_MODEL, name, revision=_REVISION) for name in _FILES]


def _start_afresh() -> None:
    global _fetching
    _fetching = threading.Lock()
    _loading.release()
    _model.cache_clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_loading.acquire, after_in_parent=_loading.release, after_in_child=_start_afresh
    )

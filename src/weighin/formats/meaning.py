"""How close two passages are in meaning: by a small embedding model, or else by the words they share."""

import json
import logging
import math
import os
import threading
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from weighin.formats.closeness import closeness_of
from weighin.formats.options import fold
from weighin.runtime.blocking import about_to_block

_MODEL = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_FILES = ("tokenizer.json", "onnx/model.onnx")
_DOWNLOAD = "91 MB"
_MAX_TOKENS = 256  # what the model was made for
_MAX_CHARACTERS = 4000
# Any two replies to one question are about this similar, so only what lies above counts as agreement.
_EMBEDDING_FLOOR = 0.5
_WORD_FLOOR = 0.2

_log = logging.getLogger("weighin")
_loading = threading.Lock()


def closeness_in_meaning(passages: Mapping[str, str]) -> dict[str, dict[str, float]]:
    """The closeness of each pair of passages, by key."""
    about_to_block()
    with _loading:
        model = _model()
    if model is None:
        return closeness_of({key: set(fold(text).split()) for key, text in passages.items()}, _by_words)
    vectors = {key: _embedding(text[:_MAX_CHARACTERS]) for key, text in passages.items()}
    return closeness_of(vectors, lambda one, other: _above(_EMBEDDING_FLOOR, float(one @ other)))


def _above(floor: float, cosine: float) -> float:
    return min(1.0, (cosine - floor) / (1 - floor))


def _by_words(one: set[str], other: set[str]) -> float:
    shared = len(one & other)
    return _above(_WORD_FLOOR, shared / math.sqrt(len(one) * len(other))) if shared else 0.0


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
        import onnxruntime

        vocabulary, network = _files()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # questions already run side by side
        session = onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
        return _tokenizer(vocabulary), session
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

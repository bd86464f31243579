"""From a Llama-architecture checkpoint in safetensors to the GGUF file that llama.cpp runs."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from weighin.core import InputError

_STORED_AS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}
_ROWS_AT_ONCE = 256  # small enough to stay in the processor's cache


def check_convertible(folder: Path) -> None:
    """Refuse, before any weights are fetched, a model that would convert to nonsense."""
    config, splitter = _json(folder, "config"), _json(folder, "tokenizer").get("pre_tokenizer") or {}
    steps = [step.get("type") for step in splitter.get("pretokenizers", ())]
    if config.get("model_type") != "llama" or config.get("rope_scaling") or steps != ["Digits", "ByteLevel"]:
        raise InputError(
            "only models built like SmolLM2 are converted; name a .gguf file of this one instead"
        )


def convert(folder: Path, target: Path, quantization: str) -> None:
    config = _json(folder, "config")
    heads = config["num_attention_heads"]
    key_heads = config.get("num_key_value_heads", heads)
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(key_heads)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config.get("rope_theta") or config["rope_parameters"]["rope_theta"])
    _add_tokenizer(writer, folder, config)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for source, weights in _tensors(folder):
        name = names.get_name(source, try_suffixes=(".weight", ".bias"))
        if name is None:
            raise InputError(f"cannot convert the tensor {source!r}; name a .gguf file of this model instead")
        if ".attn_q." in name or ".attn_k." in name:
            weights = _interleaved(weights, heads if ".attn_q." in name else key_heads)
        if weights.ndim == 1:
            writer.add_tensor(name, _widened(weights))
            continue
        # The vocabulary's matrix suffers most from rounding.
        kind = gguf.GGMLQuantizationType[quantization if name.startswith("blk.") else "Q8_0"]
        slabs = (weights[row : row + _ROWS_AT_ONCE] for row in range(0, len(weights), _ROWS_AT_ONCE))
        packed = np.concatenate([gguf.quants.quantize(_widened(slab), kind) for slab in slabs])
        writer.add_tensor(name, packed, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: Mapping[str, Any]) -> None:
    tokenizer = _json(folder, "tokenizer")
    known = {index: (token, gguf.TokenType.NORMAL) for token, index in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        known[added["id"]] = added["content"], kind
    vocabulary = [known.get(i, (f"[PAD{i}]", gguf.TokenType.UNUSED)) for i in range(config["vocab_size"])]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([token for token, _ in vocabulary])
    writer.add_token_types([kind for _, kind in vocabulary])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    if (template := folder / "chat_template.jinja").is_file():
        writer.add_chat_template(template.read_text(encoding="utf-8"))
    elif inline := _json(folder, "tokenizer_config").get("chat_template"):
        writer.add_chat_template(inline)


def _tensors(folder: Path) -> Iterator[tuple[str, NDArray[Any]]]:
    # Read by hand because the safetensors package cannot give BF16 to NumPy.
    for file in sorted(folder.glob("*.safetensors")):
        data = np.asarray(np.memmap(file, mode="r"))
        body = 8 + int.from_bytes(data[:8].tobytes(), "little")
        for name, entry in json.loads(data[8:body].tobytes()).items():
            if name != "__metadata__":
                start, end = entry["data_offsets"]
                flat = data[body + start : body + end].view(_STORED_AS[entry["dtype"]])
                yield name, flat.reshape(entry["shape"])


def _widened(weights: NDArray[Any]) -> NDArray[np.float32]:
    if weights.dtype == np.uint16:  # BF16 is the upper half of a float32
        return (weights.astype(np.uint32) << 16).view(np.float32)
    return weights.astype(np.float32)


def _interleaved(weights: NDArray[Any], heads: int) -> NDArray[Any]:
    """Transformers keeps each head's rotary pairs in two halves; llama.cpp keeps them side by side."""
    return weights.reshape(heads, 2, -1, *weights.shape[1:]).swapaxes(1, 2).reshape(weights.shape)


def _json(folder: Path, name: str) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / f"{name}.json").read_bytes()))
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot read {name}.json in {folder}; name a model's folder or a .gguf file"
        ) from error

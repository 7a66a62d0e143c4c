"""Writes a Whisper model from the hub, as transformers keeps it, in the file format of whisper.cpp.

python tests/python/whisper_ggml.py openai/whisper-tiny ggml-tiny.bin
"""

import json
import re
import struct
import sys
from pathlib import Path

import numpy as np
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file
from transformers.audio_utils import mel_filter_bank

MAGIC, HALF_PRECISION = 0x67676D6C, 1
RENAMES = [
    (r"^model\.", ""),
    (r"\.layers\.", ".blocks."),
    (r"self_attn_layer_norm", "attn_ln"),
    (r"encoder_attn_layer_norm", "cross_attn_ln"),
    (r"final_layer_norm", "mlp_ln"),
    (r"self_attn", "attn"),
    (r"encoder_attn", "cross_attn"),
    (r"q_proj", "query"),
    (r"k_proj", "key"),
    (r"v_proj", "value"),
    (r"out_proj", "out"),
    (r"fc1", "mlp.0"),
    (r"fc2", "mlp.2"),
    (r"^encoder\.layer_norm", "encoder.ln_post"),
    (r"^decoder\.layer_norm", "decoder.ln"),
    (r"embed_positions\.weight", "positional_embedding"),
    (r"embed_tokens", "token_embedding"),
]


def token_bytes(folder):
    """The vocabulary in order of id. Its file spells each byte as a printable character."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = [byte for byte in range(256) if byte not in printable]
    byte_of = {chr(byte): byte for byte in printable} | {chr(256 + i): byte for i, byte in enumerate(others)}
    ids = json.loads((folder / "vocab.json").read_text(encoding="utf-8"))
    return [bytes(byte_of[character] for character in token) for token in sorted(ids, key=ids.get)]


def convert(name, out):
    folder = Path(snapshot_download(name, allow_patterns=["config.json", "vocab.json", "model.safetensors"]))
    config = json.loads((folder / "config.json").read_text())
    sizes = "vocab_size max_source_positions d_model encoder_attention_heads encoder_layers max_target_positions"
    sizes += " d_model decoder_attention_heads decoder_layers num_mel_bins"
    filters = mel_filter_bank(201, config["num_mel_bins"], 0, 8000, 16000, "slaney", "slaney").T
    tokens = token_bytes(folder)
    with out.open("wb") as file:
        file.write(struct.pack("<12i", MAGIC, *(config[key] for key in sizes.split()), HALF_PRECISION))
        file.write(struct.pack("<2i", *filters.shape) + filters.astype("<f4").tobytes())
        file.write(struct.pack("<i", len(tokens)) + b"".join(struct.pack("<i", len(token)) + token for token in tokens))
        for key, tensor in load_file(folder / "model.safetensors").items():
            for pattern, replacement in RENAMES:
                key = re.sub(pattern, replacement, key)
            is_half = tensor.ndim > 1 and "positional" not in key
            shape = (tensor.size, 1) if re.search(r"conv\d\.bias", key) else tensor.shape
            file.write(struct.pack(f"<{3 + len(shape)}i", len(shape), len(key), is_half, *reversed(shape)))
            file.write(key.encode() + tensor.astype(np.float16 if is_half else np.float32).tobytes())
    return out


if __name__ == "__main__":
    convert(sys.argv[1], Path(sys.argv[2]))

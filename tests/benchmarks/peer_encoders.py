"""peer_encoders.py frames|text DEVICE PRECISION FOLDER MODEL: as tensor_benchmark, with transformers."""

import logging
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
import transformers
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16}


def load_encoder(folder: str | Path, device: str, precision: str) -> nn.Module:
    transformers.logging.set_verbosity(logging.ERROR)
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    model: nn.Module = transformers.AutoModel.from_pretrained(
        folder, dtype=DTYPES[precision], attn_implementation="sdpa"
    )
    return model.to(device).eval()


def features_of(model: nn.Module, pixels: Tensor) -> Tensor:
    """From RGB bytes to [CLS] and the mean patch token."""
    weight = next(model.parameters())
    mean, deviation = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], device=weight.device) * 255
    normalized = (pixels.to(weight.device, non_blocking=True) - mean) / deviation
    tokens = model(normalized.permute(0, 3, 1, 2).to(weight.dtype)).last_hidden_state.float()
    return torch.cat([tokens[:, 0], tokens[:, 1:].mean(1)], 1)


@torch.inference_mode()
def encode_frames(model: nn.Module, pixels: Tensor, batch: int) -> Tensor:
    return torch.cat([features_of(model, part) for part in torch.split(pixels, batch)]).cpu()


@torch.inference_mode()
def encode_sentences(model: nn.Module, sentences: Sequence[Tensor], batch: int) -> Tensor:
    """Sorted by length, without a cache, and padded on the right, which needs no mask. Gives each one's mean."""
    device = next(model.parameters()).device
    order = sorted(range(len(sentences)), key=lambda index: len(sentences[index]))
    means = []
    for first in range(0, len(order), batch):
        part = [sentences[index] for index in order[first : first + batch]]
        ids = nn.utils.rnn.pad_sequence(part, batch_first=True).to(device)
        lengths = torch.tensor([len(sentence) for sentence in part], device=device)[:, None]
        real = torch.arange(ids.shape[1], device=device) < lengths
        means.append((model(ids, use_cache=False).last_hidden_state.float() * real[..., None]).sum(1) / lengths)
    return torch.cat(means).cpu()[torch.tensor(order).argsort()]


def seconds(work: Callable[[int], object], batch: int) -> float:
    began = time.perf_counter()
    work(batch)
    return time.perf_counter() - began


def main(kind: str, device: str, precision: str, folder: str, model_folder: str) -> None:
    model = load_encoder(model_folder, device, precision)
    inputs = load_file(Path(folder, "inputs.safetensors"))
    if kind == "frames" and device != "cpu":
        inputs["pixels"] = inputs["pixels"].pin_memory()

    def work(batch: int) -> Tensor:
        if kind == "frames":
            return encode_frames(model, inputs["pixels"], batch)
        return encode_sentences(model, torch.split(inputs["ids"], inputs["lengths"].tolist()), batch)

    batches = {"frames": (2, 4, 16), "text": (16, 32, 64)}[kind] if device == "cpu" else (64, 256, 1024)
    save_file({"features": work(batches[-1])}, Path(folder, "theirs.safetensors"))
    best = min(batches, key=lambda batch: seconds(work, batch))
    print(*(seconds(work, best) for _ in range(3)))


if __name__ == "__main__":
    main(*sys.argv[1:])

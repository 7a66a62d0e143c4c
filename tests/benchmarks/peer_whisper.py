"""peer_whisper.py DEVICE PRECISION FOLDER MODEL: as tensor_benchmark's speech, with transformers.

It finds no word times, which transformers does in a Python loop that would take most of the time.
"""

import logging
import sys
from pathlib import Path

import torch
import transformers
from peer_encoders import DTYPES, seconds
from safetensors.torch import load_file, save_file
from torch import Tensor

PROMPT_TOKENS = 3
LONG_ROUND_S = 8


def main(device: str, precision: str, folder: str, model_folder: str) -> None:
    transformers.logging.set_verbosity(logging.ERROR)
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    model = transformers.AutoModelForSpeechSeq2Seq.from_pretrained(model_folder, dtype=DTYPES[precision]).to(device)
    extractor = transformers.WhisperFeatureExtractor(model.config.num_mel_bins)  # type: ignore[no-untyped-call]
    samples = load_file(Path(folder, "inputs.safetensors"))["samples"]
    length = model.config.max_target_positions

    def work(batch: int) -> Tensor:
        tokens = torch.full((len(samples), length), -1)
        for first in range(0, len(samples), batch):
            windows = list(samples[first : first + batch].numpy())
            mel = extractor(windows, sampling_rate=16000, return_tensors="pt", device=device).input_features
            ids = model.generate(
                mel.to(device, model.dtype),
                language="en",
                task="transcribe",
                return_timestamps=True,
                force_unique_generate_call=True,
                max_new_tokens=length - PROMPT_TOKENS,
            )[:, PROMPT_TOKENS:]
            tokens[first : first + batch, : ids.shape[1]] = ids.masked_fill(ids == model.config.eos_token_id, -1)
        return tokens

    batch = 8 if device == "cpu" else 64
    save_file({"tokens": work(batch)}, Path(folder, "theirs.safetensors"))
    rounds = [seconds(work, batch)]
    print(*rounds, *(seconds(work, batch) for _ in range(2 if rounds[0] < LONG_ROUND_S else 0)))


if __name__ == "__main__":
    main(*sys.argv[1:])

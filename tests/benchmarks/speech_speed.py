"""Whisper from sound to tokens, beside transformers."""

from pathlib import Path

import torch
from bench import Bench, pairs_of, peer, report
from material import SPEECH_MODEL, ffmpeg, model_folder
from measure import measure
from safetensors.torch import save_file
from tensor_speed import both_sides

WINDOW_S, RATE = 30, 16000
USUAL_TOKENS = 100  # In a window of speech. Generated weights never stop by themselves.


def generated_whisper(folder: Path) -> Path:
    """Of base's sizes, with its special tokens."""
    import transformers

    sizes = {"d_model": 512, "max_target_positions": USUAL_TOKENS, "init_std": 0.06}
    for side in ("encoder", "decoder"):
        sizes |= {f"{side}_layers": 6, f"{side}_attention_heads": 8, f"{side}_ffn_dim": 2048}
    tokens = {"pad_token_id": 50257, "bos_token_id": 50257, "eos_token_id": 50257, "decoder_start_token_id": 50258}
    model = transformers.AutoModelForSpeechSeq2Seq.from_config(  # type: ignore[no-untyped-call]
        transformers.AutoConfig.for_model("whisper", **sizes, **tokens)
    )
    model.generation_config = transformers.GenerationConfig(  # type: ignore[no-untyped-call]
        **tokens,
        is_multilingual=True,
        lang_to_id={"<|en|>": 50259},
        task_to_id={"transcribe": 50359},
        no_timestamps_token_id=50363,
        max_initial_timestamp_index=50,
        suppress_tokens=list(range(50258, 50363)),
        alignment_heads=[[5, head] for head in range(8)],
    )
    model.save_pretrained(folder)
    return folder


def speech(bench: Bench) -> None:
    count = 6 if bench.device == "cpu" else 64
    samples = torch.randn(count, WINDOW_S * RATE) * torch.rand(count, WINDOW_S).repeat_interleave(RATE, 1) ** 4 / 4
    if bench.data:
        raw = f"-vn -ac 1 -ar {RATE} -f f32le -"
        real = b"".join(ffmpeg("-i", video, raw) for video in bench.real("vlogs/*.mp4")[: 4 * count])
        samples = torch.frombuffer(bytearray(real), dtype=torch.float32)[: samples.numel()].view(samples.shape)
    save_file({"samples": samples}, bench.scratch / "inputs.safetensors")
    model = model_folder(SPEECH_MODEL) if bench.data else generated_whisper(bench.scratch / "whisper")
    results = both_sides(
        bench,
        lambda precision: measure(
            bench.bin / "tensor_benchmark", "speech", bench.device, precision, bench.scratch, model
        ),
        lambda precision: peer("peer_whisper.py", bench.device, precision, bench.scratch, model),
        "tokens",
    )
    reference = results["theirs", "fp32"][1]

    def agreement(side: str, precision: str) -> float:
        """The share of the fp32 peer's tokens that come before the first difference in their window."""
        return float((results[side, precision][1] == reference).cumprod(1)[reference >= 0].float().mean())

    for ours, theirs in pairs_of(bench.precisions()):
        agreed = f"{agreement('ours', ours):.0%} of tokens before a difference"
        if theirs != "fp32":
            agreed += f"; the peer's {agreement('theirs', theirs):.0%}"
        runs = results["ours", ours][0], results["theirs", theirs][0]
        report(f"Whisper base, {ours} : {theirs}", *runs, agreed, (count * WINDOW_S, "s"))

"""The frame encoder and transcription, beside the fastest runtimes for a CPU."""

import difflib
import re
import shutil
import warnings
from pathlib import Path

import torch
from bench import Bench, median_run, peer, report, self_timed
from material import FRAME_MODEL, SPEECH_MODEL, SPEECH_S, model_folder, real_frames, speaking_video
from measure import Run, measure
from peer_encoders import encode_frames, features_of, load_encoder
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

ROUNDS = 3


class Pooled(nn.Module):
    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, pixels: Tensor) -> Tensor:
        return features_of(self.model, pixels)


def export_onnx(model: nn.Module, pixels: Tensor, folder: Path) -> None:
    from onnxruntime.quantization import quantize_dynamic

    with warnings.catch_warnings(action="ignore"):
        path, axes = folder / "frames.onnx", {"pixels": {0: "batch"}}
        torch.onnx.export(Pooled(model), (pixels[:2],), path, input_names=["pixels"], dynamic_axes=axes, dynamo=False)
    quantize_dynamic(path, folder / "int8.onnx", op_types_to_quantize=["MatMul"], per_channel=True)


def runtimes(bench: Bench) -> None:
    """At the 16 by 9 patches that the tools use."""
    pixels, folder = real_frames(bench, 64, (224, 126)), model_folder(FRAME_MODEL)
    save_file({"pixels": pixels}, bench.scratch / "inputs.safetensors")
    model = load_encoder(folder, "cpu", "fp32")
    exact = encode_frames(model, pixels, 4)
    export_onnx(model, pixels, bench.scratch)

    def agreement(side: str) -> str:
        features = load_file(bench.scratch / f"{side}.safetensors")["features"].float()
        return f"{torch.cosine_similarity(features, exact).min():.5f}"

    precision = bench.precisions()[-1]
    for runtime in ("OpenVINO", "ONNX Runtime", "ONNX Runtime int8"):
        command = (bench.bin / "tensor_benchmark", "frames", "cpu", precision, bench.scratch, folder)
        rounds = [(measure(*command), peer("peer_runtimes.py", runtime, bench.scratch)) for _ in range(ROUNDS)]
        ours, theirs = (median_run([self_timed(run) for run in side]) for side in zip(*rounds, strict=True))
        cosines = f"cosine ≥ {agreement('ours')}; the peer's ≥ {agreement('theirs')}"
        report(f"DINOv2-small at 144 patches, {precision} : {runtime}", ours, theirs, cosines, (len(pixels), "frames"))


def converted_whisper(bench: Bench) -> Path:
    from ctranslate2.converters import TransformersConverter

    source, folder = model_folder(SPEECH_MODEL), bench.scratch / "whisper_int8"
    if not folder.exists():
        TransformersConverter(str(source), copy_files=["tokenizer.json"]).convert(str(folder), quantization="int8")
    return folder


def transcription(bench: Bench) -> None:
    video, converted = speaking_video(bench), converted_whisper(bench)

    def heard(run: Run) -> Run:
        seconds, _, text = run.output.partition("\n")
        return Run(float(seconds), run.megabytes, text)

    def ours(precision: str) -> Run:
        shutil.rmtree(cache := bench.scratch / "first_run", ignore_errors=True)
        return heard(measure(bench.bin / "transcribe", bench.device, precision, video, cache))

    def words(run: Run) -> list[str]:
        return re.findall(r"[\w']+", run.output.lower())

    def difference(run: Run) -> str:
        steps = difflib.SequenceMatcher(None, exact, words(run), autojunk=False).get_opcodes()
        return f"{sum(max(b - a, d - c) for kind, a, b, c, d in steps if kind != 'equal') / len(exact):.1%}"

    exact, precision = words(ours("fp32")), bench.precisions()[-1]
    rounds = [
        [ours(precision), *(heard(peer("peer_faster_whisper.py", batch, video, converted)) for batch in "18")]
        for _ in range(ROUNDS)
    ]
    own, *peers = (median_run(list(runs)) for runs in zip(*rounds, strict=True))
    for name, run in zip(("faster-whisper int8", "the same, batched"), peers, strict=True):
        agreed = f"{difference(own)} of {len(exact)} words differ from our fp32; the peer's {difference(run)}"
        report(f"Transcribing {SPEECH_S} s with word times, {precision} : {name}", own, run, agreed)

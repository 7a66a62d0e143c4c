"""The encoders and a training step, beside transformers and eager PyTorch."""

import json
from collections.abc import Callable
from pathlib import Path

import torch
from bench import ROOT, Bench, pairs_of, peer, report, self_timed
from material import FRAME_MODEL, TEXT_MODEL, model_folder, narration, real_frames
from measure import Run, measure
from safetensors.torch import load_file, save_file
from torch import Tensor


def encoder_folder(bench: Bench, name: str) -> Path:
    """Without real data, generated weights of the real model's sizes."""
    if bench.data:
        return model_folder(name)
    import transformers

    sizes = {"hidden_size": 384, "num_attention_heads": 6} if name == FRAME_MODEL else {}
    kind = "llama" if name == TEXT_MODEL else "dinov2"
    if kind == "llama":
        sizes = {"hidden_size": 576, "intermediate_size": 1536, "num_hidden_layers": 30}
        sizes |= {"num_attention_heads": 9, "num_key_value_heads": 3}
    transformers.AutoModel.from_config(transformers.AutoConfig.for_model(kind, **sizes)).save_pretrained(  # type: ignore[no-untyped-call]
        bench.scratch / name
    )
    return bench.scratch / name


def both_sides(
    bench: Bench, ours: Callable[[str], Run], theirs: Callable[[str], Run], key: str
) -> dict[tuple[str, str], tuple[Run, Tensor]]:
    """The run and the result of each side in each precision."""
    results = {}
    for precision in bench.precisions():
        for side, run in (("ours", ours), ("theirs", theirs)):
            if (side, precision) == ("theirs", "int16"):
                continue
            timed = self_timed(run(precision))
            results[side, precision] = timed, load_file(bench.scratch / f"{side}.safetensors")[key].float().clone()
    return results


def compare_encoder(bench: Bench, title: str, kind: str, model: Path, per: tuple[float, str]) -> None:
    results = both_sides(
        bench,
        lambda precision: measure(bench.bin / "tensor_benchmark", kind, bench.device, precision, bench.scratch, model),
        lambda precision: peer("peer_encoders.py", kind, bench.device, precision, bench.scratch, model),
        "features",
    )
    for ours, theirs in pairs_of(bench.precisions()):
        run, features = results["ours", ours]
        cosine = torch.cosine_similarity(features, results["theirs", "fp32"][1]).min()
        report(f"{title}, {ours} : {theirs}", run, results["theirs", theirs][0], f"cosine ≥ {cosine:.5f}", per)


def frames(bench: Bench) -> None:
    count = 32 if bench.device == "cpu" else 2048
    pixels = torch.randint(256, (count, 224, 224, 3), dtype=torch.uint8)
    if bench.data:
        pixels = real_frames(bench, count, (224, 224))
    save_file({"pixels": pixels}, bench.scratch / "inputs.safetensors")
    for name in [FRAME_MODEL] if bench.device == "cpu" else [FRAME_MODEL, "facebook/dinov2-base"]:
        title = f"DINOv2-{name.rpartition('-')[2]} at 224 px"
        compare_encoder(bench, title, "frames", encoder_folder(bench, name), (count, "frames"))


def spoken(bench: Bench, seconds: float) -> tuple[Tensor, list[list[int]]]:
    """Each sentence's span and tokens."""
    if not bench.data:
        starts = torch.arange(0, seconds - 5, 5)
        return torch.stack([starts, starts + 4], 1), [
            torch.randint(1000, (int(n),)).tolist() for n in torch.randint(3, 30, starts.shape)
        ]
    from transformers import AutoTokenizer

    sentences = narration(bench, seconds)
    ids = AutoTokenizer.from_pretrained(model_folder(TEXT_MODEL))([sentence.text for sentence in sentences])
    return torch.tensor([(sentence.start_s, sentence.end_s) for sentence in sentences]), ids["input_ids"]


def text(bench: Bench) -> None:
    _, sentences = spoken(bench, 600 if bench.device == "cpu" else 36000)
    ids = torch.tensor([token for sentence in sentences for token in sentence])
    save_file({"ids": ids, "lengths": torch.tensor(list(map(len, sentences)))}, bench.scratch / "inputs.safetensors")
    compare_encoder(bench, "SmolLM2-135M", "text", encoder_folder(bench, TEXT_MODEL), (len(ids), "tokens"))


def compare_training(bench: Bench, preset: str, frame_width: int, text_width: int, steps: int) -> None:
    """The features are noise, which costs the same. The sentences' lengths and times are real if the data is."""
    settings = json.loads((ROOT / "configs/default.json").read_text()) | {"steps": steps}
    for group, values in json.loads((ROOT / f"configs/{preset}.json").read_text()).items():
        settings[group] = settings[group] | values if isinstance(values, dict) else values
    if bench.device != "cpu":
        settings["train"]["micro_batch"] = settings["train"]["batch"]
    (file := bench.scratch / "settings.json").write_text(json.dumps(settings))
    spans, sentences = spoken(bench, 3600)
    first_rows = torch.tensor([0, *(len(ids) if settings["text"]["per_token"] else 1 for ids in sentences)]).cumsum(0)
    inputs = {
        "frames": torch.randn(3600 * settings["frames"]["per_second"], frame_width).half(),
        "states": torch.randn(int(first_rows[-1]), text_width).half(),
    }
    save_file(inputs | {"first_rows": first_rows, "spans_s": spans}, bench.scratch / "inputs.safetensors")
    results = both_sides(
        bench,
        lambda precision: measure(
            bench.bin / "tensor_benchmark", "training", bench.device, precision, bench.scratch, file
        ),
        lambda precision: peer("peer_detector.py", bench.device, precision, bench.scratch, file),
        "logits",
    )
    for precision in (each for side, each in results if side == "theirs"):
        run, logits = results["ours", precision]
        agreement = f"logits within {(logits - results['theirs', 'fp32'][1]).abs().max():.0e}"
        per = (steps * settings["train"]["batch"], "samples")
        report(
            f"Training step, `{preset}`, {precision} : {precision}",
            run,
            results["theirs", precision][0],
            agreement,
            per,
        )


def training(bench: Bench) -> None:
    compare_training(bench, "default", frame_width=768, text_width=576, steps=50)


def paper_training(bench: Bench) -> None:
    compare_training(bench, "paper", frame_width=1536, text_width=4096, steps=1 if bench.device == "cpu" else 20)

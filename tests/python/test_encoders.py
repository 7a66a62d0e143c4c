"""The encoders against transformers and pytorchvideo."""

import subprocess

import generated_models
import pytest
import torch
import transformers
from material import FRAME_MODEL, TEXT_MODEL, ffmpeg, model_folder
from miniatures import SENTENCES
from safetensors.torch import load_file, save_file
from support import read_frames, read_rows, slow
from transformers.utils.constants import OPENAI_CLIP_MEAN, OPENAI_CLIP_STD

NEEDS_AVX2 = pytest.mark.skipif("AVX" not in torch.backends.cpu.get_cpu_capability(), reason="this CPU has no AVX2")
PRECISIONS = pytest.mark.parametrize(
    ("precision", "least_cosine"), [("fp32", 0.9999), ("bf16", 0.995), pytest.param("int16", 0.999, marks=NEEDS_AVX2)]
)


@pytest.fixture
def encode(bin_dir, tmp_path):
    def run(folder, precision, inputs):
        save_file({str(i): tensor.contiguous() for i, tensor in enumerate(inputs)}, tmp_path / "in")
        weights = sorted(file for file in folder.iterdir() if file.suffix in (".safetensors", ".bin", ".pyth"))
        command = [bin_dir / "run_encoder", precision, tmp_path / "in", tmp_path / "out", folder / "config.json"]
        subprocess.run(command + weights, check=True)
        outputs = load_file(tmp_path / "out")
        return [outputs[str(i)] for i in range(len(inputs))]

    return run


def lowest_cosine(ours, theirs):
    pairs = zip(ours, theirs, strict=True)
    lowest = min(torch.cosine_similarity(a.double(), b.double(), dim=-1).min().item() for a, b in pairs)
    print(f"lowest cosine: {lowest:.7f}")
    return lowest


@torch.no_grad()
def dinov2_tokens(pixels, name=FRAME_MODEL):
    model = transformers.AutoModel.from_pretrained(model_folder(name))
    mean, deviation = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])
    return [model(((batch / 255 - mean) / deviation).permute(0, 3, 1, 2)).last_hidden_state for batch in pixels]


@torch.no_grad()
def llama_states(folder, sequences):
    model = transformers.AutoModel.from_pretrained(folder, dtype=torch.float32)
    return [model(ids[None]).last_hidden_state[0] for ids in sequences]


def pooled(tokens):
    return torch.stack([tokens[:, 0], tokens[:, 1:].mean(1)], 1)


@PRECISIONS
@pytest.mark.parametrize("rate", ["1/15", slow("1/6")])
def test_dinov2_on_real_frames(encode, shared_data, rate, precision, least_cosine):
    sizes = {"cooking/aria": (168, 168), "bike_repair/cam03": (224, 126), "robot_1/wrist": (126, 224)}
    pixels = [
        torch.from_numpy(read_frames(shared_data / f"multicam/{name}.mp4", *size, f"fps={rate}"))
        for name, size in sizes.items()
    ]
    ours, theirs = encode(model_folder(FRAME_MODEL), precision, pixels), dinov2_tokens(pixels)
    assert lowest_cosine(map(pooled, ours), map(pooled, theirs)) >= least_cosine
    if precision == "fp32":
        assert lowest_cosine(ours, theirs) >= least_cosine


@PRECISIONS
@pytest.mark.parametrize("every", [4000, slow(500)])
def test_llama_on_real_sentences(encode, shared_data, every, precision, least_cosine):
    folder = model_folder(TEXT_MODEL)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    rows = read_rows(shared_data / "narration/youcook2.csv")[::every]
    sequences = [torch.tensor(tokenizer(row["text"]).input_ids) for row in rows]
    ours, theirs = encode(folder, precision, sequences), llama_states(folder, sequences)
    assert lowest_cosine([s.mean(0) for s in ours], [s.mean(0) for s in theirs]) >= least_cosine
    if precision == "fp32":
        assert lowest_cosine(ours, theirs) >= least_cosine


LLAMA_3_ROPE = {
    "rope_type": "llama3",
    "rope_theta": 500.0,
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 64,
}


@pytest.mark.parametrize("variant", [{}, {"num_key_value_heads": 2, "head_dim": 32, "rope_parameters": LLAMA_3_ROPE}])
def test_llama_2_and_3_on_generated_shards(encode, tmp_path, variant):
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 2, "num_attention_heads": 4}
    config = transformers.LlamaConfig(vocab_size=99, initializer_range=0.2, **sizes, **variant)
    transformers.LlamaForCausalLM(config).half().save_pretrained(tmp_path / "model", max_shard_size="60KB")
    assert len(list((tmp_path / "model").glob("*.safetensors"))) > 1
    sequences = [torch.randint(99, (length,)) for length in (1, 9, 200)]
    assert (
        lowest_cosine(encode(tmp_path / "model", "fp32", sequences), llama_states(tmp_path / "model", sequences))
        > 0.9999
    )


def test_the_cache_holds_the_features_of_the_whole_picture(sav, shared_data, tmp_path):
    ffmpeg("-i", shared_data / "multicam/robot_1/external0.mp4", "-t 3", video := tmp_path / "start.mp4")
    sav("select", video, "--cache", "store", "-o", "cut.edl")
    (entry,) = (tmp_path / "store").glob("frames-*/*.safetensors")
    ours = load_file(entry)["picture"]
    pixels = torch.from_numpy(read_frames(video, 224, 126, r"select=not(mod(n\,2))"))
    # ffmpeg's scaler differs from ours by a level or two.
    assert lowest_cosine([ours], [pooled(dinov2_tokens([pixels])[0]).flatten(1)]) > 0.99


@pytest.mark.slow
def test_dinov2_base_on_real_frames(encode, shared_data):
    """The `paper` preset's frame encoder."""
    pixels = [torch.from_numpy(read_frames(shared_data / "multicam/cooking/cam04.mp4", 294, 168, "fps=1/15"))]
    base = "facebook/dinov2-base"
    assert lowest_cosine(encode(model_folder(base), "fp32", pixels), dinov2_tokens(pixels, base)) >= 0.9999


NARROW = {"hidden_size": 128, "num_attention_heads": 2}


@PRECISIONS
@pytest.mark.parametrize(
    ("activation", "widths"),
    [("quick_gelu", NARROW), ("gelu", NARROW), slow("quick_gelu", {}), slow("gelu", {})],
)
def test_clip_on_generated_weights(encode, tmp_path, precision, least_cosine, activation, widths):
    # What is not given is as in ViT-B/32.
    sizes = {"num_hidden_layers": 2, "hidden_act": activation, "intermediate_size": 256} | widths
    model = generated_models.clip(tmp_path / "clip", sizes, sizes)
    tokenizer = transformers.CLIPTokenizer.from_pretrained(tmp_path / "clip")
    texts = [*SENTENCES[:3], " ".join(SENTENCES[:20])]
    pixels = torch.randint(256, (2, 7, 7, 3), dtype=torch.uint8).repeat_interleave(32, 1).repeat_interleave(32, 2)
    ours = encode(tmp_path / "clip", precision, [pixels, *map(torch.tensor, tokenizer(texts).input_ids)])
    mean, deviation = map(torch.tensor, (OPENAI_CLIP_MEAN, OPENAI_CLIP_STD))
    with torch.no_grad():
        inputs = tokenizer(texts, padding=True, truncation=True, max_length=77, return_tensors="pt")
        theirs = model(**inputs, pixel_values=((pixels / 255 - mean) / deviation).permute(0, 3, 1, 2))
    assert lowest_cosine(ours, [theirs.image_embeds, *theirs.text_embeds]) >= least_cosine
    assert lowest_cosine([ours[0][0] - ours[0][1]], [theirs.image_embeds[0] - theirs.image_embeds[1]]) >= least_cosine


def slow_r50(folder, **sizes):
    (folder / "config.json").write_text('{"model_type": "slow_r50"}')
    return generated_models.slow_r50(folder / "SLOW_8x8_R50.pyth", **sizes)


def test_the_generated_slow_r50_has_the_published_tensors(shared_data, tmp_path):
    published = (shared_data / "formats/slow-r50/slow_r50_keys.tsv").read_text().splitlines()[1:]
    assert [
        f"{key}\t{'x'.join(map(str, tensor.shape))}" for key, tensor in slow_r50(tmp_path).state_dict().items()
    ] == published


@PRECISIONS
@pytest.mark.parametrize("width", [8, slow(64)])
def test_slow_r50_and_its_gradients_on_generated_weights(encode, tmp_path, width, precision, least_cosine):
    (folder := tmp_path / "model").mkdir()
    model = slow_r50(folder, stem_dim_out=width)
    pixels = torch.randint(256, (2, 8, 12, 12, 3), dtype=torch.uint8).repeat_interleave(8, 2).repeat_interleave(8, 3)
    pixels[1] //= 3
    (ours,) = encode(folder, precision, [pixels])
    theirs = torch.nn.Sequential(*model.blocks[:5])(((pixels / 255 - 0.45) / 0.225).permute(0, 4, 1, 2, 3)).mean(
        (2, 3, 4)
    )
    assert lowest_cosine([ours, ours[0] - ours[1]], [theirs, theirs[0] - theirs[1]]) >= least_cosine
    if precision == "fp32":
        theirs.square().sum().backward()
        gradients = load_file(tmp_path / "out")
        pairs = [
            (gradients[name].flatten(), p.grad.flatten()) for name, p in model.named_parameters() if p.grad is not None
        ]
        assert len(pairs) == 159
        assert lowest_cosine(*zip(*pairs, strict=True)) >= least_cosine

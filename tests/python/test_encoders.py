"""DINOv2 and Llama against transformers."""

import subprocess

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file
from support import FRAME_MODEL, TEXT_MODEL, model_folder, read_frames, read_rows

PRECISIONS = pytest.mark.parametrize(("precision", "least_cosine"), [("fp32", 0.9999), ("bf16", 0.995)])


@pytest.fixture
def encode(bin_dir, tmp_path):
    def run(folder, precision, inputs):
        save_file({str(i): tensor.contiguous() for i, tensor in enumerate(inputs)}, tmp_path / "in")
        weights = sorted(folder.glob("*.safetensors"))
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
def dinov2_tokens(pixels):
    model = transformers.AutoModel.from_pretrained(model_folder(FRAME_MODEL))
    mean, deviation = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])
    return [model(((batch / 255 - mean) / deviation).permute(0, 3, 1, 2)).last_hidden_state for batch in pixels]


@torch.no_grad()
def llama_states(folder, sequences):
    model = transformers.AutoModel.from_pretrained(folder, dtype=torch.float32)
    return [model(ids[None]).last_hidden_state[0] for ids in sequences]


def pooled(tokens):
    return torch.stack([tokens[:, 0], tokens[:, 1:].mean(1)], 1)


@PRECISIONS
def test_dinov2_on_real_frames(encode, shared_data, precision, least_cosine):
    sizes = {"cooking/aria": (168, 168), "bike_repair/cam03": (224, 126), "robot_1/wrist": (126, 224)}
    pixels = [
        torch.from_numpy(read_frames(shared_data / f"multicam/{name}.mp4", *size, "fps=1/6"))
        for name, size in sizes.items()
    ]
    ours, theirs = encode(model_folder(FRAME_MODEL), precision, pixels), dinov2_tokens(pixels)
    assert lowest_cosine(map(pooled, ours), map(pooled, theirs)) >= least_cosine
    if precision == "fp32":
        assert lowest_cosine(ours, theirs) >= least_cosine


@PRECISIONS
def test_llama_on_real_sentences(encode, shared_data, precision, least_cosine):
    folder = model_folder(TEXT_MODEL)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    rows = read_rows(shared_data / "narration/youcook2.csv")[::500]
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
    video = shared_data / "multicam/robot_1/external0.mp4"
    sav("select", video, "--cache", "store", "-o", "cut.edl")
    (entry,) = (tmp_path / "store").glob("frames-*/*.safetensors")
    ours = load_file(entry)["picture"]
    pixels = torch.from_numpy(read_frames(video, 224, 126, r"select=not(mod(n\,2))"))
    # ffmpeg's scaler differs from ours by a level or two.
    assert lowest_cosine([ours], [pooled(dinov2_tokens([pixels])[0]).flatten(1)]) > 0.99

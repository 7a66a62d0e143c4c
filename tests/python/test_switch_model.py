"""The switch model and its optimiser against a version made of PyTorch's own layers."""

import subprocess

import pytest
import torch
from safetensors.torch import load_file
from torch import nn

WIDTH, LAYERS, HEADS, MLP_WIDTH = 16, 3, 4, 24
INPUTS = {
    "past_frames": "frames",
    "past_words": "text",
    "next_words": "text",
    "ego_frames": "frames",
    "exo_frames": "frames",
}


class Reference(nn.Module):
    """One sample at a time, so without any padding."""

    def __init__(self, time_rows, preset):
        super().__init__()
        self.projection_of = INPUTS if preset == "paper" else {name: name for name in INPUTS}
        self.slopes = torch.zeros(HEADS) if preset == "paper" else 2 / 16 ** (torch.arange(HEADS) / (HEADS - 1))
        for name, projection in self.projection_of.items():
            self.add_module(projection, nn.Linear(6 if INPUTS[name] == "frames" else 4, WIDTH))
        self.modality, self.view, self.time = (nn.Embedding(rows, WIDTH) for rows in (3, 3, time_rows))
        self.blocks = nn.ModuleList(
            nn.TransformerEncoderLayer(WIDTH, HEADS, MLP_WIDTH, 0, "gelu", 1e-6, batch_first=True, norm_first=True)
            for _ in range(LAYERS)
        )
        self.norm = nn.LayerNorm(WIDTH, 1e-6)
        self.head = nn.Sequential(nn.Linear(WIDTH, 256), nn.GELU(), nn.Linear(256, 64), nn.GELU(), nn.Linear(64, 2))

    def token(self, saved, sample, place):
        names = ("input", "view", "time", "position", "source")
        kind, view, time, position, source = (saved[f"batch.{name}"][sample, place] for name in names)
        angles = position / 10000 ** (torch.arange(WIDTH) // 2 * 2 / WIDTH)
        token = torch.where(torch.arange(WIDTH) % 2 == 0, angles.sin(), angles.cos())
        if view > 0:
            token = token + self.view(view)
        if time > 0:
            token = token + self.time(time)
        if kind == 0:
            return token + self.modality.weight[0]
        name, modality = list(INPUTS.items())[kind - 1]
        features = saved[f"batch.{name}"][source].float() - saved[f"switch.{modality}.mean"]
        projected = getattr(self, self.projection_of[name])(features / saved[f"switch.{modality}.deviation"])
        return token + projected + self.modality.weight[1 if modality == "frames" else 2]

    def forward(self, saved):
        logits = []
        for sample, present in enumerate(saved["batch.present"]):
            tokens = torch.stack([self.token(saved, sample, place) for place in range(present.sum())])
            ages = saved["batch.age_ms"][sample, present].expand(len(tokens), -1) / 1000
            for block in self.blocks:
                tokens = block(tokens, -self.slopes[:, None, None] * ages)
            logits.append(self.head(self.norm(tokens[0])))
        return torch.stack(logits)


def renamed(saved, scope):
    """Our tensors under the reference's names."""
    ours = {name.removeprefix(scope): tensor for name, tensor in saved.items() if name.startswith(scope)}
    theirs = {f"{name}.weight": ours[f"{name}.embedding"] for name in ("modality", "view", "time")}
    projections = [name for name in (*INPUTS, "frames", "text") if f"{name}.weight" in ours]
    pairs = {name: name for name in (*projections, "norm")} | {f"head.{2 * i}": f"head.{i}" for i in range(3)}
    for block in (f"blocks.{layer}." for layer in range(LAYERS)):
        parts = {"norm1": "attention_norm", "norm2": "mlp_norm", "linear1": "mlp_in", "linear2": "mlp_out"}
        pairs |= {block + a: block + b for a, b in (parts | {"self_attn.out_proj": "attention_out"}).items()}
        for kind in ("weight", "bias"):
            joined = torch.cat([ours[f"{block}query.{kind}"], ours[f"{block}key_value.{kind}"]])
            theirs[f"{block}self_attn.in_proj_{kind}"] = joined
    return theirs | {f"{a}.{kind}": ours[f"{b}.{kind}"] for a, b in pairs.items() for kind in ("weight", "bias")}


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_outputs_gradients_and_steps_equal_pytorch(bin_dir, tmp_path, preset):
    subprocess.run([bin_dir / "run_switch_model", preset, tmp_path / "saved"], check=True)
    saved = load_file(tmp_path / "saved")
    assert len(set(saved["batch.present"].sum(1).tolist())) > 2
    model = Reference(len(saved["switch.time.embedding"]), preset)
    model.load_state_dict(renamed(saved, "switch."))

    embeddings = ("modality", "view", "time")
    decays = {p: p.dim() > 1 and not name.startswith(embeddings) for name, p in model.named_parameters()}
    optimizer = torch.optim.AdamW([{"params": [p], "weight_decay": 0.1 * d} for p, d in decays.items()], lr=0.01)
    for step in range(3):
        optimizer.zero_grad()
        logits = model(saved)
        nn.functional.cross_entropy(logits, saved["batch.target"]).backward()
        if step == 0:
            torch.testing.assert_close(logits, saved["logits"], atol=1e-5, rtol=1e-5)
            gradients = {name: parameter.grad for name, parameter in model.named_parameters()}
            torch.testing.assert_close(gradients, renamed(saved, "gradient."), atol=1e-5, rtol=1e-4)
        nn.utils.clip_grad_norm_(model.parameters(), 0.5)
        optimizer.step()
    torch.testing.assert_close(model(saved), saved["trained_logits"], atol=1e-4, rtol=1e-4)

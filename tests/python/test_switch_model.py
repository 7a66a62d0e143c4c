"""The switch model and its optimiser against a version made of PyTorch's own layers."""

import subprocess

import pytest
import torch
from peer_detector import Detector, renamed, scoped
from safetensors.torch import load_file
from torch import nn

SHAPE = {"width": 16, "layers": 3, "heads": 4, "mlp_width": 24, "dropout": 0, "input_dropout": 0}


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_outputs_gradients_and_steps_equal_pytorch(bin_dir, tmp_path, preset):
    subprocess.run([bin_dir / "run_switch_model", preset, tmp_path / "saved"], check=True)
    saved = load_file(tmp_path / "saved")
    assert len(set(saved["batch.present"].sum(1).tolist())) > 2
    shape = SHAPE | {"own_projections": preset == "default", "recency": 2 if preset == "default" else 0}
    model, batch = Detector(scoped(saved, "switch."), shape), scoped(saved, "batch.")
    optimizer = model.optimizer(rate=0.01, weight_decay=0.1, fused=False)
    for step in range(3):
        optimizer.zero_grad()
        logits = model(batch)
        nn.functional.cross_entropy(logits, saved["batch.target"]).backward()
        if step == 0:
            torch.testing.assert_close(logits, saved["logits"], atol=1e-5, rtol=1e-5)
            gradients = {name: parameter.grad for name, parameter in model.named_parameters()}
            torch.testing.assert_close(gradients, renamed(scoped(saved, "gradient.")), atol=1e-5, rtol=1e-4)
        nn.utils.clip_grad_norm_(model.parameters(), 0.5)
        optimizer.step()
    # The steps move the logits by 8. Adam magnifies rounding, so PyTorch's own fp32 and fp64 differ by up to 5e-4.
    torch.testing.assert_close(model(batch), saved["trained_logits"], atol=1e-3, rtol=0)

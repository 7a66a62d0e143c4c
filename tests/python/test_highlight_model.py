"""C3D, the highlight model and each of its losses against PyTorch."""

import itertools
import subprocess

import pytest
import torch
from peer_detector import scoped
from peer_highlights import C3D, Highlighter
from safetensors.torch import load_file, save_file
from support import slow
from torch import nn
from torch.nn import functional

SETS = 5
TRIPLET = nn.TripletMarginWithDistanceLoss(
    distance_function=lambda one, other: 1 - functional.cosine_similarity(one, other), margin=1.2
)


@pytest.fixture(scope="module")
def saved(bin_dir, tmp_path_factory):
    path = tmp_path_factory.mktemp("highlight_model") / "saved"
    subprocess.run([bin_dir / "run_highlight_model", path], check=True)
    return load_file(path)


def assert_same_gradients(model, loss, stage):
    loss.backward()
    torch.testing.assert_close(stage["loss"], loss.detach())
    gradients = scoped(stage, "gradient.")
    for name, parameter in model.named_parameters():
        # With a loss that weighs 1000, an element near 0 is what is left of large terms, rounding included.
        assert (gradients[name] - parameter.grad).norm() < 1e-4 * parameter.grad.norm(), name


def test_each_loss_of_the_first_stage_and_its_gradients_equal_pytorch(saved):
    stage = scoped(saved, "first.")
    model = Highlighter(scoped(stage, "highlight."))
    terms, shared, joined = {"reconstruction": 0, "difference": 0}, {}, {}
    for view in ("ego", "exo"):
        inputs, common, private, both = model.embed(stage[f"batch.{view}"], view)
        terms["reconstruction"] += torch.dist(model.decoder(both), inputs) ** 2 / inputs.numel()
        product = functional.normalize(private - private.mean(0)).T @ functional.normalize(common - common.mean(0))
        terms["difference"] += torch.linalg.matrix_norm(product) ** 2 / product.numel()
        shared[view], joined[view] = common.split(SETS), both.split(SETS)
    pairings = itertools.product(shared.values(), repeat=3)
    terms["triplet"] = sum(TRIPLET(one[0], other[1], third[2]) for one, other, third in pairings) / 8

    labelled, unlabelled = torch.cat(joined["ego"][:3] + joined["exo"]), joined["ego"][3]
    order = torch.cdist(functional.normalize(unlabelled), functional.normalize(labelled)).argsort()
    terms["pseudo_triplet"] = TRIPLET(unlabelled, labelled[order[:, 0]], labelled[order[:, -1]])
    logits = model.head(torch.cat([joined[view][role] for role in (2, 1) for view in joined]))
    terms["classification"] = functional.cross_entropy(logits, torch.arange(2).repeat_interleave(2 * SETS))

    assert all(term > 0 for term in terms.values())
    torch.testing.assert_close(scoped(stage, "term."), terms)
    weights = {"reconstruction": 0.5, "difference": 1000}
    assert_same_gradients(model, sum(weights.get(name, 1) * term for name, term in terms.items()), stage)
    torch.testing.assert_close(stage["scores"], model.head(model.embed(saved["video.2"], "ego")[3]).softmax(1)[:, 1])


def test_a_set_has_two_highlights_another_segment_and_later_an_unlabelled_one(saved):
    pools = [saved["video.0"][[1, 2, 6]]] * 2 + [saved["video.0"][[0, 3, 4, 5, 7, 8, 9, 10]], saved["video.2"]]
    for rows, pool in zip(saved["first.batch.ego"].split(SETS), pools, strict=True):
        assert all(row in pool.tolist() for row in rows.tolist())
    assert len(saved["early_rows"]) == 3 * SETS


def test_the_bilstm_its_loss_and_its_scores_equal_pytorch(saved):
    stage = scoped(saved, "second.")
    model = Highlighter(scoped(stage, "highlight."))
    logits = torch.cat([model.read_runs(stage[f"batch.{view}"], view).flatten(0, 1) for view in ("ego", "exo")])
    targets = torch.cat([stage["batch.ego.target"], stage["batch.exo.target"]])
    assert_same_gradients(model, functional.cross_entropy(logits, targets), stage)

    odds = torch.full((5, 11), torch.nan)
    for run, start in enumerate([0, 2, 4, 6, 7]):
        odds[run, start : start + 4] = (
            model.read_runs(saved["video.2"][None, start : start + 4], "ego").diff().flatten()
        )
    torch.testing.assert_close(stage["scores"], odds.nanmean(0).sigmoid())


@pytest.mark.parametrize("narrower", [slow(1), 16])
def test_c3d_and_its_gradients_equal_pytorch(bin_dir, tmp_path, narrower):
    torch.manual_seed(0)
    model = C3D(narrower)
    torch.save(model.state_dict(), tmp_path / "c3d.pickle", _use_new_zipfile_serialization=False)
    (tmp_path / "config.json").write_text('{"model_type": "c3d"}')
    pixels = torch.randint(256, (1 if narrower == 1 else 2, 16, 112, 112, 3), dtype=torch.uint8)
    save_file({"clips": pixels}, tmp_path / "in")
    subprocess.run(
        [bin_dir / "run_encoder", "fp32", "in", "out", "config.json", "c3d.pickle"], cwd=tmp_path, check=True
    )
    ours = load_file(tmp_path / "out")

    with torch.set_grad_enabled(narrower > 1):
        expected = {"clips": model(pixels)}
    assert ours["clips"].shape[1] == 4096 // narrower
    if narrower > 1:
        expected["clips"].square().sum().backward()
        expected |= {name: tensor.grad for name, tensor in model.named_parameters() if "fc7" not in name}
    for name, tensor in expected.items():
        assert (ours[name] - tensor).norm() < (1e-5 if name == "clips" else 5e-3) * tensor.norm(), name

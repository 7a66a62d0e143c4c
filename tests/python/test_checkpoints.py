"""Files from torch.save are read without Python, and without running anything in them."""

import collections
import pickle
import random
import subprocess
import zipfile
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

ZIPPED = pytest.mark.parametrize("zipped", [True, False], ids=["zip", "legacy"])


@pytest.fixture
def convert(bin_dir, tmp_path):
    def run(*paths):
        """The tensors or the error for each."""
        result = subprocess.run([bin_dir / "convert_checkpoints", *paths], capture_output=True, text=True, check=True)
        lines = zip(paths, result.stdout.splitlines(), strict=True)
        return [load_file(f"{path}.safetensors") if line == "ok" else line for path, line in lines]

    return run


class MakesAFile:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def contents():
    torch.manual_seed(0)
    shared = torch.arange(24.0).view(4, 6)
    tensors = {"column": shared[1:, 2], "turned": shared.t(), "scalar": torch.tensor(7), "none": torch.empty(0, 3)}
    tensors |= {
        str(kind): torch.rand(5).mul(9).to(kind) for kind in (torch.bfloat16, torch.half, torch.uint8, torch.bool)
    }
    return torch.nn.BatchNorm1d(3).state_dict(keep_vars=True) | tensors


@ZIPPED
@pytest.mark.parametrize("protocol", [2, 5])
def test_a_nested_state_dict_is_read_and_nothing_is_run(convert, tmp_path, zipped, protocol):
    state, loop = contents(), {}
    loop["again"] = loop
    extras = {"epoch": 2**70, "rate": 0.1, "tags": {"a"}, "loop": loop, "trap": MakesAFile(tmp_path / "ran"), 3: b"x"}
    path = tmp_path / "model.pyth"
    torch.save({"model_state": state} | extras, path, pickle_protocol=protocol, _use_new_zipfile_serialization=zipped)
    (read,) = convert(path)
    assert set(read) == {f"model_state.{name}" for name in state}
    for name, tensor in state.items():
        torch.testing.assert_close(read[f"model_state.{name}"], tensor.detach(), rtol=0, atol=0)
    assert not (tmp_path / "ran").exists()


def test_python_2s_ordered_dict_is_read(convert, tmp_path):
    class Old:
        def __reduce__(self):
            return collections.OrderedDict, ([["fc6.bias", torch.ones(2)]],)

    torch.save(Old(), tmp_path / "c3d.pickle", _use_new_zipfile_serialization=False)
    assert convert(tmp_path / "c3d.pickle")[0]["fc6.bias"].tolist() == [1, 1]


def test_other_files_are_refused_by_name(convert, tmp_path):
    (tmp_path / "text").write_text("<html>Not found</html>")
    (tmp_path / "pickle").write_bytes(pickle.dumps({"a": 1}))
    torch.save({"epoch": 1}, tmp_path / "bare")
    torch.save({"a": torch.ones(100)}, tmp_path / "whole")
    with zipfile.ZipFile(tmp_path / "whole") as whole, zipfile.ZipFile(tmp_path / "short", "w") as short:
        for name in whole.namelist():
            short.writestr(name, whole.read(name)[: 40 if name.endswith("data/0") else None])
    paths = [tmp_path / name for name in ("text", "pickle", "bare", "short")]
    for path, message in zip(paths, convert(*paths), strict=True):
        assert message.startswith(f"{path}: is not a whole PyTorch checkpoint")


@ZIPPED
def test_damage_anywhere_gives_tensors_or_an_error(convert, tmp_path, zipped):
    torch.save(contents(), tmp_path / "good", _use_new_zipfile_serialization=zipped)
    good, chance = (tmp_path / "good").read_bytes(), random.Random(0)
    paths = [tmp_path / str(i) for i in range(400)]
    for index, path in enumerate(paths):
        at = chance.randrange(1, len(good))
        path.write_bytes(good[:at] + (chance.randbytes(1) + good[at + 1 :] if index % 4 else b""))
    assert all(isinstance(result, str) for result in convert(*paths)[::4])

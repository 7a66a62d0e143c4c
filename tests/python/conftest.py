import os
import subprocess
from pathlib import Path

import pytest
from support import ROOT, ffmpeg


@pytest.fixture(scope="session")
def bin_dir():
    return ROOT / "build/bin"


@pytest.fixture(scope="session")
def shared_data():
    path = ROOT.parent / "shared/data"
    if not path.is_dir():
        pytest.skip("the real footage in ../shared/data is absent")
    return path


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def sav(bin_dir, cache, tmp_path, monkeypatch):
    """Runs a tool in the test's own folder, and checks its exit code."""
    monkeypatch.chdir(tmp_path)

    def run(tool, *arguments, code=0, env=None):
        command = [bin_dir / f"sav-{tool}", *map(str, arguments)]
        if "--cache" not in arguments:
            command += ["--cache", cache]
        result = subprocess.run(command, capture_output=True, text=True, env=os.environ | (env or {}), check=False)
        assert result.returncode == code, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def cameras(tmp_path_factory) -> list[Path]:
    """Two cameras of eight seconds, with sound."""
    folder = tmp_path_factory.mktemp("cameras")
    for name, source in (("close", "testsrc2"), ("wide", "testsrc")):
        ffmpeg(f"-f lavfi -i {source}=s=160x90:r=25:d=8 -f lavfi -i sine=d=8 -pix_fmt yuv420p", folder / f"{name}.mp4")
    return [folder / "close.mp4", folder / "wide.mp4"]

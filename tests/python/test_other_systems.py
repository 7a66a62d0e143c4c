"""Windows and macOS, simulated by stand-ins for their programs. None of this has run on either system."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from review_page import Served
from support import ROOT, Edit

# As Microsoft documents it. Only the drive D: is mounted, at $DRIVE.
WSLPATH = f"""#!{sys.executable}
import os, sys
from pathlib import Path, PureWindowsPath
option, path, drive = *sys.argv[1:], Path(os.environ["DRIVE"])
if option == "-m":
    if Path(path).is_relative_to(drive):
        print(PureWindowsPath("D:/", Path(path).relative_to(drive)).as_posix())
    else:
        print("//wsl.localhost/Ubuntu" + path)
elif PureWindowsPath(path).drive.upper() == "D:":
    print(drive.joinpath(*PureWindowsPath(path).parts[1:]))
else:
    sys.exit("wslpath: " + path)
"""


def add_program(folder, name, text):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(text)
    (folder / name).chmod(0o755)


@pytest.fixture
def select(sav, cameras, tiny_starter, tmp_path, monkeypatch):
    """sav-select in WSL, with the cameras in D:/Shoot 1."""
    add_program(tmp_path / "bin", "wslpath", WSLPATH)
    add_program(tmp_path / "bin", "explorer.exe", f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    shutil.copytree(cameras[0].parent, tmp_path / "d/Shoot 1")
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    monkeypatch.setenv("WSL_DISTRO_NAME", "Ubuntu")
    monkeypatch.setenv("DRIVE", str(tmp_path / "d"))
    return lambda *arguments, code=0: sav("select", *arguments, "--model", tiny_starter, code=code)


def test_windows_paths_go_in_and_come_out(select, tmp_path):
    cameras = [r"--close-up=D:\Shoot 1\close.mp4", "--wide", "d:/Shoot 1/wide.mp4", "--audio", r"d\Shoot 1\wide.mp4"]
    formats = ["json", "xml", "fcpxml", "otio", "mlt", "edl"]
    select(*cameras, "--sync=none", *(word for kind in formats for word in ("-o", rf"D:\out\cut.{kind}")))
    written = {kind: Path(f"d/out/cut.{kind}").read_text() for kind in formats}
    assert "file://localhost/D%3A/Shoot%201/wide.mp4" in written["xml"]
    assert all("file:///D:/Shoot%201/wide.mp4" in written[kind] for kind in ("fcpxml", "otio"))
    assert "D:/Shoot 1/wide.mp4" in written["mlt"] and r"D:\Shoot 1\wide.mp4" in written["edl"]
    assert not any(str(tmp_path) in written[kind] for kind in formats[1:])
    assert Edit("d/out/cut.json").roles == {"close": "ego", "wide": "exo"}

    select("--edit", r"D:\out\cut.json", "--remap", r"D:\Shoot 1=E:\Cards", "-o", "other.otio")
    assert "file:///E:/Cards/wide.mp4" in Path("other.otio").read_text()
    select("--edit", r"D:\out\cut.json", "--remap", "/=/", "-o", "linux.mlt")
    assert f"{tmp_path}/d/Shoot 1/wide.mp4" in Path("linux.mlt").read_text()


def test_media_that_moved_is_found_by_its_windows_path(select):
    select(r"D:\Shoot 1\wide.mp4", "--speaker", "wide=wide:1", r"-oD:\out\cut.json")
    Path("d/Shoot 1").rename("d/Cards")
    select("--edit", "d/out/cut.json", "--remap", r"D:\Shoot 1=D:\Cards", "-o", "cut.mp4")
    assert Path("cut.mp4").stat().st_size > 0


def test_media_and_pages_on_the_linux_side_are_named_through_its_share(select, cameras, tmp_path):
    assert f"open file://wsl.localhost/Ubuntu{tmp_path}/cut.html" in select(r"D:\Shoot 1", "--sync=none").stdout
    select(cameras[1], "-o", "cut.otio")
    assert f"file://wsl.localhost/Ubuntu{cameras[1]}" in Path("cut.otio").read_text()


def test_a_path_that_cannot_work_names_its_cause(select):
    assert "sudo mount -t drvfs E: /mnt/e" in select(r"E:\DCIM", code=2).stderr
    assert "put it in single quotes" in select("D:Shootwide.mp4", code=2).stderr


def test_the_page_is_served_on_loopback_which_wsl_forwards_and_opens_in_windows(select, bin_dir, tmp_path):
    select(r"D:\Shoot 1\wide.mp4", "-o", "cut.json")
    with Served(bin_dir, tmp_path, "--edit", "cut.json") as tool:
        deadline = time.monotonic() + 20
        while not (Path("opened").exists() and Path("opened").read_text()) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert Path("opened").read_text().startswith(re.match(r"http://127\.0\.0\.1:\d+/", tool.url)[0])


def test_the_scripts_need_only_what_macos_has(tmp_path):
    """Two holders of the lock take turns, with no flock, nproc or /proc to ask."""
    tools, checkout = tmp_path / "bin", tmp_path / "checkout"
    add_program(tools, "uname", "#!/bin/sh\necho Darwin\n")
    add_program(tools, "sysctl", '#!/bin/sh\n[ "$2" = hw.ncpu ] && echo 10 || echo 17179869184\n')
    for name in ("dirname", "mkdir", "perl", "sleep"):
        (tools / name).symlink_to(shutil.which(name))
    (checkout / "scripts").mkdir(parents=True)
    shutil.copy(ROOT / "scripts/common.sh", checkout / "scripts")
    script = """set -euo pipefail; source scripts/common.sh; build_jobs; echo "${compilers[1]}"
                hold() { echo in; sleep 0.3; echo out; }; locked hold & locked hold; wait"""
    printed = subprocess.check_output(
        [shutil.which("bash"), "-c", script], cwd=checkout, env={"PATH": tools}, text=True
    )
    assert printed.split() == ["6", "-DCMAKE_CXX_COMPILER=clang++", "in", "out", "in", "out"]


def test_mps_is_refused_where_there_is_none(sav, cameras):
    if sys.platform == "darwin":
        pytest.skip("a Mac may have it")
    assert "--device mps needs a Mac" in sav("select", *cameras, "--device", "mps", code=2).stderr

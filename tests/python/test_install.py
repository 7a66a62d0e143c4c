"""cmake --install, a user's program, and the check of the floors."""

import re
import shutil
import subprocess
import sys

import pytest
from support import ROOT, Edit, environment_with_cache

TOOLS = {"annotate", "eval", "finetune", "pseudolabel", "select", "summarize", "train"}


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def prefix(bin_dir, tmp_path_factory):
    """An installation that has been moved."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", bin_dir.parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


@pytest.mark.slow
def test_the_tools_run_from_wherever_they_are_moved(prefix, cameras, tmp_path):
    assert {path.name for path in (prefix / "bin").iterdir()} == {f"sav-{tool}" for tool in TOOLS}
    for tool in (prefix / "bin").iterdir():
        assert re.search(r"libsav\S+ => (.*) \(", run("ldd", tool))[1].startswith(str(prefix))
    outputs = ["-o", "cut.json", "-o", "review.html"]
    run(prefix / "bin/sav-select", *cameras, *outputs, "--cache", "cache", "--no-transcribe", cwd=tmp_path)
    assert Edit(tmp_path / "cut.json").shots[-1][2] == 8


@pytest.mark.slow
def test_a_users_program_links_the_library(prefix, cameras, tmp_path):
    compiler = f"-DCMAKE_CXX_COMPILER={shutil.which('c++')}"
    run("cmake", "-S", ROOT / "tests/install", "-B", tmp_path, "-G", "Ninja", compiler, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    printed = run(tmp_path / "my_editor", tmp_path / "cut.json", *cameras, env=environment_with_cache(tmp_path))
    shots = Edit(tmp_path / "cut.json").shots
    assert printed == "".join(f"{camera} {round(25 * (end - begin))}\n" for camera, begin, end in shots)


def test_the_recipe_has_the_projects_version_and_libraries():
    recipe = (ROOT / "scripts/conda/recipe.yaml").read_text()
    assert "version: " + re.search(r"sav VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1] in recipe
    libraries = (ROOT / "environment.yml").read_text().split("# Libraries")[1].split("# Tests")[0]
    for name, version in re.findall(r"- ([\w.]+)=([\d.]+)", libraries):
        assert f"- {name} {version}.*" in recipe


COMMANDS = [
    *sorted(TOOLS - {"annotate", "train"}),
    *(f"annotate {job}" for job in ("pages", "highlights", "merge")),
    *(f"train {model}" for model in ("classifier", "starter", "detector", "highlights")),
]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_the_common_options_and_form_of_error(bin_dir, command):
    tool, *words = f"sav-{command}".split()
    usage = run(bin_dir / tool, *words, "--help-all")
    for part in ("-o, ", "--config", "--set", "--device", "--cache", "--force", "--quiet", "--version", "Examples:"):
        assert part in usage
    refused = subprocess.run([bin_dir / tool, *words, "--wrong"], capture_output=True, text=True, check=False)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert re.fullmatch(rf"{tool}: error: .*; see sav-{command} --help\n", refused.stderr)


@pytest.mark.parametrize(
    ("file", "header"),
    [
        ("src/media/a.cpp", '"narration/narration.h"'),
        ("src/train/a.h", '"media/probe.h"'),
        ("src/report/a.cpp", '"nn/compute.h"'),
        ("src/director/a.cpp", "<ATen/ATen.h>"),
        ("src/analysis/a.cpp", "<libavformat/avformat.h>"),
        ("src/hub/a.cpp", "<unistd.h>"),
        ("include/sav/a.h", "<fmt/format.h>"),
        ("include/sav/a.h", '"core/files.h"'),
    ],
)
def test_the_check_of_the_floors_catches_a_breach(tmp_path, file, header):
    for name, text in {file: f"#include {header}", "docs/architecture.md": None}.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text or (ROOT / name).read_text())
    check = [sys.executable, ROOT / "scripts/check_floors.py", tmp_path]
    result = subprocess.run(check, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert f"may not include {header[1:-1]}" in result.stderr


def test_the_tools_have_a_flag_for_every_field_that_the_library_names():
    flags = set(re.findall(r'{"([^"]*`)", "-', (ROOT / "tools/flag_names.cpp").read_text()))
    # sav-eval refuses this case itself, in its own words.
    sources = [file for file in (ROOT / "src").rglob("*.cpp") if file != ROOT / "src/commands/eval/views.cpp"]
    code = re.sub(r"//.*", "", "".join(file.read_text() for file in sources))
    named = set(re.findall(r"`[\w.: =]+`", code))
    assert len(named) > 30
    assert not [field for field in named if not any(flag.endswith(field) for flag in flags)]

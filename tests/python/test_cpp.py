"""The C++ tests. They run from here so that they share the cores with the other files."""

import subprocess


def test_ctest_passes(bin_dir):
    subprocess.run(["ctest", "--test-dir", bin_dir.parent, "--output-on-failure", "--no-tests=error"], check=True)

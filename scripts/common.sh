# shellcheck shell=bash
# Sourced by the other scripts: makes the environments and the build when they are missing or out of date.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
test_env=$root/.env/test

# The tools are built for CUDA where there is an NVIDIA GPU. SAV_CUDA=1 or 0 overrides that, as on a login node.
if [[ -z ${SAV_CUDA:-} ]]; then
  SAV_CUDA=0
  [[ $(nvidia-smi --list-gpus 2>/dev/null) != GPU* ]] || SAV_CUDA=1
fi
flavour=
if [[ $SAV_CUDA != 0 ]]; then
  flavour=-cuda
  # Without a GPU at hand the solver would refuse CUDA packages.
  export CONDA_OVERRIDE_CUDA=${CONDA_OVERRIDE_CUDA:-12.9}
fi
build_env=$root/.env/build$flavour
build_env_file=environment$flavour.yml
build_dir=$root/build$flavour

# What differs on macOS, whose bash is version 3.2 and whose tools are BSD's.
if [[ $(uname) == Darwin ]]; then
  compilers=(-DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++)
  count_cores() { sysctl -n hw.ncpu; }
  spare_kilobytes() { echo $(($(sysctl -n hw.memsize) / 2048)); }
  lock_descriptor_9() { perl -e 'open(my $file, ">&=", 9) or die $!; flock($file, 2) or die $!'; }
  find_sdk() { SDKROOT=$(xcrun --show-sdk-path) || die "Apple's headers are missing; run xcode-select --install"; export SDKROOT; }
else
  compilers=(-DCMAKE_C_COMPILER=cc -DCMAKE_CXX_COMPILER=c++)
  count_cores() { nproc; }
  spare_kilobytes() { awk '/MemAvailable/ { print $2 }' /proc/meminfo; }
  lock_descriptor_9() { flock 9; }
  find_sdk() { :; }
fi

die() {
  echo "error: $*" >&2
  exit 1
}

# make_environment PREFIX FILE
make_environment() {
  local prefix=$1 file=$root/$2 wanted manager
  # An environment cannot be moved, so its own place is part of what is checked.
  wanted=$(echo "$prefix" && cat "$file")
  [[ -f $prefix/.complete && $(<"$prefix/.complete") == "$wanted" ]] && return
  manager=$(command -v "${MAMBA_EXE:-micromamba}" || command -v mamba || command -v "${CONDA_EXE:-conda}") ||
    die "none of micromamba, mamba and conda was found; install one, or build with CMake as docs/building.md shows"
  echo "Creating ${prefix#"$root"/} from $2; this downloads up to 1 GB, or 4 GB for CUDA, once" >&2
  rm -rf "$prefix"
  [[ $prefix != "$build_env" ]] || rm -rf "$build_dir"
  "$manager" env create --quiet --yes --prefix "$prefix" --file "$file" >&2 ||
    die "$manager could not create the environment; see its message above"
  echo "$wanted" >"$prefix/.complete"
}

# A file that includes LibTorch takes up to 1.5 GB to compile.
build_jobs() {
  local cores memory_jobs
  cores=$(count_cores)
  memory_jobs=$(($(spare_kilobytes) / 1500000 + 1))
  echo $((memory_jobs < cores ? memory_jobs : cores))
}

# locked COMMAND...: runs it in a subshell, while no other script of this checkout installs or builds.
locked() (
  mkdir -p "$root/.env"
  exec 9>"$root/.env/lock"
  lock_descriptor_9
  "$@"
)

# build TARGET...: silent when there is nothing to do.
build() {
  find_sdk
  make_environment "$build_env" "$build_env_file"
  export PATH=$build_env/bin:$PATH PKG_CONFIG_PATH=$build_env/lib/pkgconfig
  # Flags meant for another environment would mix its libraries with this one's.
  unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_PREFIX_PATH
  if [[ ! -f $build_dir/build.ninja ]]; then
    cmake -S "$root" -B "$build_dir" -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH="$build_env" \
      "${compilers[@]}" -DSAV_WERROR="${CI:-OFF}" >&2
  fi
  [[ $(ninja -C "$build_dir" -n "$@") == *"no work to do"* ]] && return
  echo "Building; the first time takes some minutes" >&2
  ninja -C "$build_dir" -j "$(build_jobs)" "$@" >&2
}

# Builds everything, and puts the references, the linters and ffmpeg on PATH.
prepare_tests() {
  locked make_environment "$test_env" environment-test.yml
  locked build all sav_tests
  export PATH=$test_env/bin:$build_env/bin:$PATH SAV_BIN=$build_dir/bin
}

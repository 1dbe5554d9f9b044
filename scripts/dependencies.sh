# shellcheck shell=bash
# Sourced by the other scripts, mostly to install what is missing.

debian_build_packages=(g++ cmake ninja-build git xz-utils protobuf-compiler libprotobuf-dev
  libcli11-dev libfmt-dev libeigen3-dev libboost-dev nlohmann-json3-dev libtomlplusplus-dev catch2
  libflatbuffers-dev flatbuffers-compiler)

# project_version ROOT
project_version() {
  sed -nE 's/^project\(opcompat VERSION ([0-9.]+).*/\1/p' "$1/CMakeLists.txt"
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# install_debian PACKAGE...: fails if some are missing and apt cannot be used.
install_debian() {
  command -v apt-get >/dev/null || return 1
  local package missing=()
  for package; do
    [ "$(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}" >&2
  as_root apt-get update -qq >&2 &&
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
      "${missing[@]}" </dev/null >&2
}

# install_conda PREFIX SPEC...: makes a conda-forge environment, unless it is there already.
install_conda() {
  local prefix=$1 conda
  shift
  [ "$(cat "$prefix/.specs" 2>/dev/null)" != "$*" ] || return 0
  conda=$(command -v micromamba || command -v mamba || command -v conda) || return 1
  echo "Installing $* from conda-forge into $prefix" >&2
  "$conda" create -q -y -p "$prefix" --override-channels -c conda-forge "$@" </dev/null >&2 &&
    echo "$*" >"$prefix/.specs"
}

# use_conda PREFIX: builds with that environment's compiler and libraries from here on.
use_conda() {
  export PATH="$1/bin:$PATH" CMAKE_PREFIX_PATH="$1" CXX="$1/bin/c++"
  export LDFLAGS="-Wl,-rpath,$1/lib ${LDFLAGS:-}"
}

# Debian's packages where they are there or can be had, else conda-forge's, which need no root.
# OPCOMPAT_DEPS=conda insists on those, and OPCOMPAT_DEPS=none installs nothing.
# OPCOMPAT_CONDA_PREFIX says where they go.
prepare_build() {
  local prefix=${OPCOMPAT_CONDA_PREFIX:-$1/build/conda-forge} wanted=${OPCOMPAT_DEPS:-auto}
  [ "$wanted" != none ] || return 0
  if [ "$wanted" = auto ] && [ ! -d "$prefix" ]; then
    [ ! -d "${CONDA_PREFIX:-/nonexistent}/include/CLI" ] || return 0
    ! install_debian "${debian_build_packages[@]}" || return 0
  fi
  install_conda "$prefix" cxx-compiler cmake ninja git libprotobuf cli11 fmt eigen libboost-headers \
    nlohmann_json tomlplusplus flatbuffers catch2 || {
    echo "Cannot install the libraries: that takes apt and root, or micromamba, mamba or conda." >&2
    echo "See docs/installing.md." >&2
    return 2
  }
  use_conda "$prefix"
}

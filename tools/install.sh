# Shared by ./play, ./test, ./benchmark and .ci/run, which source it from the top of the checkout. Each step is skipped once done.

PLAY_PACKAGES=(python3 python3-venv ca-certificates libportaudio2 libasound2-plugins alsa-utils espeak-ng libatomic1
    fontconfig fonts-dejavu-core)
TEST_PACKAGES=(pulseaudio pulseaudio-utils flite poppler-utils systemd mosquitto)

note() { printf '%s\n' "$*" >&2; }
fail() { note "$*"; exit 1; }

install_packages() {
    local missing=() package sudo=()
    if ! command -v apt-get >/dev/null; then
        note "This is not Debian or Raspberry Pi OS. Make sure that you have the equivalents of: $*"
        return
    fi
    for package; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed" ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID)); then
        command -v sudo >/dev/null || fail "There is no sudo here. As root, run: apt-get install ${missing[*]}"
        sudo=(sudo)
    fi
    note "Installing system packages: ${missing[*]}"
    "${sudo[@]}" apt-get -q update >&2 </dev/null || true  # one dead source must not stop the install
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qy -o DPkg::Lock::Timeout=300 \
        install --no-install-recommends "${missing[@]}" >&2 </dev/null ||
        fail "The packages could not be installed. Check the network, then run this again."
}

# Installs the checkout into .venv with the given extras, and puts it on the PATH.
install_project() {
    local extras=$1 stamp=".venv/installed-$1" wanted
    [[ $(getconf LONG_BIT) == 64 ]] || fail "tablehost needs a 64-bit system. On a Raspberry Pi, use the 64-bit OS."
    wanted="$PWD $(cksum <pyproject.toml)"
    if ! .venv/bin/pip --version >/dev/null 2>&1; then  # absent, moved, or its Python was replaced
        python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
            fail "tablehost needs Python 3.11 or later, as in Debian 12 and Raspberry Pi OS Bookworm."
        python3 -m venv --clear .venv
    fi
    if ! grep -qsxF "$wanted" "$stamp"*; then  # "piper,test" has all that "piper" has
        note "Installing tablehost and its libraries into $PWD/.venv (a few minutes, the first time)"
        .venv/bin/pip install --quiet --prefer-binary --editable ".[$extras]" >&2 </dev/null ||
            fail "The libraries could not be installed. Check the network and the free space, then run this again."
        printf '%s\n' "$wanted" >"$stamp"
    fi
    PATH="$PWD/.venv/bin:$PATH"
}

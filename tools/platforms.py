"""`make test-platforms`: sets up the other Pythons that are tested, in the user's cache.

`python tools/platforms.py NAME` prints the path of one, after setting it up if need be.
"""

import os
import platform
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable, Mapping
from datetime import date
from pathlib import Path

from filelock import FileLock

CHECKOUT = Path(__file__).resolve().parents[1]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "clustergrade-platforms"

# Each stack's Python, as conda-forge names it, and then its libraries, as pip names them.
STACKS = {
    "old": (
        "python=3.10",
        "numpy==1.24.* scipy==1.11.* scikit-learn==1.3.* matplotlib==3.7.* pandas==2.0.* seaborn "
        "ipython==7.34.* ipykernel==6.17.*",
    ),
    "newest": ("python", "numpy scipy scikit-learn matplotlib pandas seaborn ipykernel"),
    "too-old": ("python=3.9", "numpy ipykernel"),
}
WINDOWS = "windows"
WINDOWS_VERSION = "3.15"
_LINKER = "x86_64-w64-mingw32-ld"
# The Debian packages that bring each program which the Windows Python needs.
_DEBIAN_PACKAGES = {"wine": ["wine", "wine64"], _LINKER: ["binutils-mingw-w64-x86-64"]}
# Wine 8 lacks the calls with which Python copies files and asks about the system. Python has other
# ways to do both, and runs this line as it starts.
_WITHOUT_WHAT_WINE_LACKS = (
    "import sys, _winapi; vars(_winapi).pop('CopyFile2', None); sys.modules['_wmi'] = None"
)


class Unavailable(Exception):
    """A platform cannot be set up here. The message is one sentence, which says what is missing."""


def python_of(name: str) -> Path:
    """Return the Python of a stack or of Windows, after setting it up if need be."""
    if name == WINDOWS:
        _require_wine()
        recipe = [WINDOWS_VERSION, _dependencies(), (CHECKOUT / "constraints.txt").read_text()]
        return _cached(name, recipe, _set_up_windows) / "python" / "python.exe"
    # The newest stack is made again each month, or it would not stay the newest.
    month = f"{date.today():%Y-%m}" if name == "newest" else ""
    return _cached(name, [STACKS[name], month], _set_up_stack) / "bin" / "python"


def wine_environment() -> dict[str, str]:
    """Return the environment in which `wine` runs the Windows Python."""
    # Settings for the Python on this side must not reach the other, nor change its encoding.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    return inherited | {
        # Wine reads file names as UTF-8 only in such a locale. Its code page is then 1252.
        "LC_ALL": "C.UTF-8",
        "WINEPREFIX": str(CACHE / WINDOWS / "prefix"),
        "WINEDEBUG": "-all",
        # Wine's C runtime lacks functions that NumPy calls, so Microsoft's comes first. The rest
        # are turned off, since each would open a dialogue or write outside the prefix.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winedbg.exe,winemenubuilder.exe=d",
    }


def _cached(name: str, recipe: object, set_up: Callable[[Path], None]) -> Path:
    """Return the folder that `set_up` fills, which is made afresh whenever `recipe` changes."""
    CACHE.mkdir(parents=True, exist_ok=True)
    folder = CACHE / name
    # This is written last, so a set-up that was interrupted is never taken for a finished one.
    record = folder / "recipe.txt"
    with FileLock(CACHE / f"{name}.lock"):
        if not record.exists() or record.read_text() != repr(recipe):
            print(f"Setting up {folder}.", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            set_up(folder)
            record.write_text(repr(recipe))
    return folder


def _set_up_stack(folder: Path) -> None:
    python, libraries = STACKS[folder.name]
    _create(folder, python)
    _install("--python", folder / "bin" / "python", "--only-binary", ":all:", *libraries.split())


def _set_up_windows(folder: Path) -> None:
    home = folder / "python"
    packages = home / "Lib" / "site-packages"
    _create(home, "--platform", "win-64", f"python={WINDOWS_VERSION}")
    # Some libraries need a recent patch release, so uv is told exactly which one arrived.
    [record] = home.glob("conda-meta/python-3.*.json")
    version = record.name.split("-")[1]
    _install(
        *("--python", sys.executable, "--target", str(packages)),
        *("--python-platform", "windows", "--python-version", version),
        *("--constraint", str(CHECKOUT / "constraints.txt"), "pip", "distlib", *_dependencies()),
    )
    # Libraries written in Rust take random bytes from a DLL that Wine 8 does not have. This one
    # holds no code, and only passes the call on to a function that does the same.
    exports = folder / "bcryptprimitives.def"
    exports.write_text("EXPORTS ProcessPrng=advapi32.SystemFunction036\n")
    library = home / "bcryptprimitives.dll"
    _run("link a DLL for Wine", _LINKER, "--dll", "--entry=0", exports, "--output", library)
    (packages / "wine.pth").write_text(_WITHOUT_WHAT_WINE_LACKS)
    _run("start Wine", "wine", "winecfg", "-v", "win10", environment=wine_environment())


def _dependencies() -> list[str]:
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    return list(project["dependencies"])


def _create(folder: Path, *request: str) -> None:
    if not shutil.which("micromamba"):
        raise Unavailable("micromamba is missing: it fetches the Pythons, so put it on your PATH.")
    options = ["--yes", "--override-channels", "--channel", "conda-forge", "--prefix", str(folder)]
    _run(f"fetch {request[-1]} with micromamba", "micromamba", "create", *options, *request)


def _install(*request: str | Path) -> None:
    """Install libraries with uv, because pip cannot choose them for another operating system."""

    def fetch_uv(folder: Path) -> None:
        _run("install uv", sys.executable, "-m", "pip", "install", "--target", folder, "uv")

    uv = _cached("uv", "uv", fetch_uv) / "bin" / "uv"
    _run("install the libraries", uv, "pip", "install", *request)


def _require_wine() -> None:
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        raise Unavailable("The Windows Python is tested under Wine, which needs Linux on x86-64.")
    missing = [
        package
        for program, packages in _DEBIAN_PACKAGES.items()
        if not shutil.which(program)
        for package in packages
    ]
    if not missing:
        return
    if os.geteuid() != 0 or not shutil.which("apt-get"):
        raise Unavailable(f"Install what Debian calls {' and '.join(missing)}, and run this again.")
    unattended = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    _run("update apt's lists", "apt-get", "update")
    command = ["apt-get", "install", "--yes", "--no-install-recommends", *missing]
    _run(f"install {' and '.join(missing)}", *command, environment=unattended)


def _run(purpose: str, *command: str | Path, environment: Mapping[str, str] | None = None) -> None:
    CACHE.mkdir(parents=True, exist_ok=True)
    log = CACHE / "set-up.log"
    with log.open("wb") as output:
        done = subprocess.run(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    if done.returncode != 0:
        raise Unavailable(f"Could not {purpose}; the reason is in {log}.")


def main(names: list[str]) -> None:
    known = [*STACKS, WINDOWS]
    if not set(names) <= set(known):
        sys.exit(f"Choose from: {', '.join(known)}.")
    try:
        for name in names or known:
            print(python_of(name))
    except Unavailable as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(sys.argv[1:])

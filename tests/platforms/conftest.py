import sys

import pytest
from machines import Machine

from helpers import run
from tools.platforms import CHECKOUT, WINDOWS, Unavailable, python_of, wine_environment

# The libraries were installed from Linux, so they have no .exe, and nbgrader runs this one by name.
MAKE_ALEMBIC = """
import sysconfig, distlib.scripts
distlib.scripts.ScriptMaker(None, sysconfig.get_path("scripts")).make("alembic = alembic.config:main")
"""


@pytest.fixture(scope="session")
def python():
    def find(name):
        try:
            return python_of(name)
        except Unavailable as error:
            pytest.fail(str(error), pytrace=False)

    return find


@pytest.fixture(scope="session")
def windows(python, tmp_path_factory):
    """Windows, where pip has put this checkout's wheel in a virtual environment."""
    base = python(WINDOWS)
    home = tmp_path_factory.mktemp("windows") / "Hélène d'Arc"
    home.mkdir()
    scripts = home / "env" / "Scripts"
    machine = Machine(
        ["wine", scripts / "python.exe"],
        ["wine", scripts / "clustergrade.exe"],
        wine_environment(),
        "cp1252",
    )
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", home, CHECKOUT)
    [wheel] = home.glob("*.whl")
    # While this waits for input, Wine's server stays up and need not start for each command.
    with machine.start(["wine", "cmd"], home) as keeper:
        # Whichever command starts Wine's services leaves its output open for as long as they
        # run. That must be this one, or reading the next one's output would never end.
        keeper.stdin.write("echo ready\n")
        keeper.stdin.flush()
        assert any("ready" in line for line in keeper.stdout)
        options = ["--system-site-packages", "--without-pip"]
        machine.run(["wine", base, "-m", "venv", *options, "env"], home)
        options = ["--no-deps", "--no-index", "--isolated"]
        machine.run([*machine.python, "-m", "pip", "install", *options, wheel.name], home)
        machine.run([*machine.python, "-c", MAKE_ALEMBIC], home)
        yield machine
        keeper.communicate("exit\n", timeout=60)

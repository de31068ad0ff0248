"""Make .venv from a file of locked versions, and see that there is a Redis server. Standard library only."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"

sys.path.insert(0, str(ROOT))
from service.hosting.redis_program import OWN_FOLDER, find_server, install_advice  # noqa: E402


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def succeeds(*command: object) -> bool:
    try:
        return subprocess.run([str(word) for word in command], stdout=sys.stderr, cwd=ROOT, check=False).returncode == 0
    except OSError:
        return False


def install_packages(group: str) -> None:
    locked = ROOT / "requirements" / f"{group}.txt"
    # The checkout's path counts, as a virtual environment does not survive being moved.
    wanted = hashlib.sha256(bytes(ROOT) + locked.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp, home = VENV / f"{group}.installed", VENV / "checkout"
    if not (PYTHON.exists() and home.exists() and home.read_bytes() == bytes(ROOT)):
        if not succeeds(sys.executable, "-m", "venv", "--clear", VENV):
            sys.exit("Could not make a virtual environment. On Debian or Ubuntu: sudo apt-get install python3-venv")
        home.write_bytes(bytes(ROOT))
    if stamp.exists() and stamp.read_text() == wanted:
        return
    say(f"Installing requirements/{locked.name} into .venv ...")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if group == "test":
        # Compiling takes half of the install, and the tests import few of their tools' modules.
        pip.append("--no-compile")
    if not (succeeds(*pip, "-r", locked) and succeeds(*pip, "--no-deps", "--editable", ROOT)):
        sys.exit("The install failed, for the reason above. Run the command again to go on from there.")
    stamp.write_text(wanted)


def ways_to_install_redis() -> list[tuple[str, list[list[object]]]]:
    ways: list[tuple[str, list[list[object]]]] = []
    if conda := shutil.which("micromamba") or shutil.which("conda"):
        create = [conda, "create", "-y", "-q", "-p", OWN_FOLDER, "--override-channels", "-c", "conda-forge"]
        ways.append(("from conda-forge into .redis", [[*create, "redis-server>=7"]]))
    if shutil.which("brew"):
        ways.append(("with Homebrew", [["brew", "install", "redis"]]))
    if shutil.which("apt-get"):
        apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
        ways.append(
            (f"with {' '.join(apt)}", [[*apt, "update", "-qq"], [*apt, "install", "-y", "-qq", "redis-server"]])
        )
    return ways


def install_redis() -> None:
    if find_server():
        return
    for how, commands in ways_to_install_redis():
        say(f"No Redis or Valkey 7.0+ is on the PATH. Installing Redis {how} ...")
        if all(succeeds(*command) for command in commands) and find_server():
            return
    sys.exit(
        f"Could not install Redis or Valkey 7.0+. Install one, and run the command again:\n\n    {install_advice()}"
    )


if __name__ == "__main__":
    group = sys.argv[1]
    # Two scripts started together must not install over each other.
    with Path(__file__).open() as this_file:
        fcntl.flock(this_file, fcntl.LOCK_EX)
        install_packages(group)
        if not (group == "run" and os.environ.get("SPADILLE_REDIS_URL")):
            install_redis()

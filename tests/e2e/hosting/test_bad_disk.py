"""A private Redis whose disk is full or has lost writes: the cause and the remedy are named."""

import re
import shlex
import subprocess
from contextlib import contextmanager

import pytest
from redis.exceptions import RedisError

from service.hosting.data_folder import DataFolder
from service.hosting.private_redis import private_redis, wait_for_answer
from spadille.settings import SetupError
from spadille.storage.connections import connect
from tests.harness.processes import eventually


@contextmanager
def running(folder):
    with folder.held() as lock, private_redis(folder, lock) as child, connect(folder.redis_url) as client:
        yield child, client


@pytest.fixture
def folder(tmp_path):
    folder = DataFolder(tmp_path / "data")
    with running(folder) as (_, client):
        client.set("first", "kept")
        client.set("last", "v" * 100)
    return folder


def file_of(folder, kind):
    (file,) = (folder.redis_folder / "appendonlydir").glob(f"*.{kind}.*")
    return file


def refusal(folder):
    with pytest.raises(SetupError) as refused, running(folder):
        pass
    return str(refused.value)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-20] + bytes(20),
        lambda data: data[:-106] + bytes(106),
        lambda data: data + bytes(4096),
        lambda data: data.replace(b"$4\r\nlast", b"?4\r\nlast"),
    ],
    ids=["zeros in a value", "zeros in a length", "a block of zeros", "a wrong byte"],
)
def test_a_damaged_file_is_left_alone_and_the_remedy_given_works(folder, damage):
    file = file_of(folder, "incr")
    file.write_bytes(damaged := damage(file.read_bytes()))

    said = refusal(folder)

    assert "acknowledged or not" in said
    assert file.read_bytes() == damaged
    subprocess.run(shlex.split(re.search(r"\n    (.*)\n", said)[1]), input=b"y\n", check=True, capture_output=True)
    with running(folder) as (_, client):
        assert client.get("first") == "kept"
        assert client.get("last") in (None, "v" * 100)


def test_a_write_that_was_cut_short_is_dropped_with_one_warning(folder, caplog):
    file = file_of(folder, "incr")
    file.write_bytes(file.read_bytes()[:-20])

    for _ in range(2):
        with running(folder) as (_, client):
            assert client.mget("first", "last") == ["kept", None]

    assert caplog.text.count("DROPPED AN UNFINISHED WRITE") == 1


def test_files_in_a_later_format_are_explained(folder):
    file = file_of(folder, "base")
    file.write_bytes(b"REDIS0079" + file.read_bytes()[9:])

    assert re.search("file format 79.*spadille export --all", refusal(folder))


@pytest.fixture
def small_disk(tmp_path):
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", tmp_path], capture_output=True).returncode:
        pytest.skip("Mounting a small disk needs root on Linux")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def fill(disk):
    with pytest.raises(OSError, match="No space"):
        (disk / "ballast").write_bytes(bytes(5 << 20))


def test_a_full_disk_is_named_and_nothing_acknowledged_is_lost(small_disk, caplog):
    folder = DataFolder(small_disk / "data")
    with running(folder) as (child, client):
        client.set("acknowledged", "kept")
        fill(small_disk)

        with pytest.raises(RedisError):
            client.set("refused", "v" * 10_000)

        eventually(lambda: child.revive() or "is full. Free some space" in caplog.text)
        (small_disk / "ballast").unlink()
        assert wait_for_answer(folder, lambda: child.revive() or True)
        assert client.mget("acknowledged", "refused") == ["kept", None]


def test_a_first_start_on_a_full_disk_says_so(small_disk):
    folder = DataFolder(small_disk / "data")
    fill(small_disk)

    assert "is full" in refusal(folder)
    with pytest.raises(SetupError, match="No space left"):
        folder.missing_keys({})

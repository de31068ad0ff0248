"""A child process that cannot outlive its parent, even a parent that is killed outright."""

import contextlib
import logging
import os
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

STOP_SECONDS = 20
RESTART_SECONDS = 1.0

# A shell waits on a pipe from the parent, and signals the child's process group when that closes.
_TETHER = '( (read _ <&9; kill -TERM 0) >/dev/null 2>&1 & ) 9<&0; exec "$@"'

logger = logging.getLogger(__name__)


class Child:
    def __init__(
        self,
        name: str,
        command: Sequence[str],
        descriptors: Sequence[int],
        environment: Mapping[str, str] | None = None,
        why_it_stopped: Callable[[], str] = str,
        working_folder: Path | None = None,
    ) -> None:
        self.name = name
        self._command = command
        self._descriptors = descriptors
        self._environment = environment
        self._why_it_stopped = why_it_stopped
        self._working_folder = working_folder
        self._start()

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def revive(self) -> None:
        """Start it again if it has died, though not in a tight loop."""
        if not self.running and time.monotonic() > self._started_at + RESTART_SECONDS:
            status, why = self._process.returncode, self._why_it_stopped()
            logger.warning("The %s stopped with status %s; starting it again. %s", self.name, status, why)
            self._cut_tether()
            self._start()

    def ask_to_stop(self) -> None:
        self._process.terminate()

    def stop(self) -> None:
        try:
            self._process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        self._cut_tether()

    def _start(self) -> None:
        self._started_at = time.monotonic()
        # In a session of its own, so that Ctrl-C reaches only the parent, which stops them in order.
        self._process = subprocess.Popen(
            ["/bin/sh", "-c", _TETHER, "sh", *self._command],
            stdin=subprocess.PIPE,
            pass_fds=self._descriptors,
            env=self._environment,
            cwd=self._working_folder,
            start_new_session=True,
        )

    def _cut_tether(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()


def stop_together(children: Sequence[Child]) -> None:
    for child in children:
        child.ask_to_stop()
    for child in children:
        child.stop()

"""Slow odds run in another process, so that they never hold up a roll. A newer job kills the one under way.

Run as a module, this is that process: it answers pickled jobs from its parent until the pipe closes.
"""

import asyncio
import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from fudgekit.errors import FudgeError

Job = tuple[Any, ...]
"""A function, then its arguments."""

SETTLING = 0.15
"""Seconds for which a job must stay wanted before it starts, since a fight changes in bursts."""
_LENGTH = 8


def _framed(value: object) -> bytes:
    data = pickle.dumps(value)
    return len(data).to_bytes(_LENGTH) + data


class Worker:
    """An answer is the job's result, or the text of why there is none."""

    def __init__(self, done: Callable[[], None]) -> None:
        self.job: Job | None = None
        self.answer: Any = None
        self.last: Any = None
        """The newest answer to any job, to show while the next is worked out."""
        self._done = done
        self._task: asyncio.Task[None] | None = None
        self._idle: asyncio.subprocess.Process | None = None

    def want(self, job: Job | None) -> Any:
        """The job's answer, or None until it is ready. Wanting nothing cancels."""
        if job != self.job:
            if self._task:
                self._task.cancel()
            self.job, self.answer = job, None
            self._task = asyncio.create_task(self._run(job)) if job else None
        return self.answer

    async def _run(self, job: Job) -> None:
        await asyncio.sleep(SETTLING)
        process, self._idle = self._idle, None
        try:
            if process is None or process.returncode is not None:
                pipe = asyncio.subprocess.PIPE
                process = await asyncio.create_subprocess_exec(
                    sys.executable, "-P", "-m", __name__, stdin=pipe, stdout=pipe
                )
            assert process.stdin and process.stdout
            process.stdin.write(_framed(job))
            size = int.from_bytes(await process.stdout.readexactly(_LENGTH))
            answer = pickle.loads(await process.stdout.readexactly(size))
            self._idle, process = process, None
        except (OSError, asyncio.IncompleteReadError):
            answer = "The odds could not be worked out."
        finally:
            await _end(process)
        self.answer = self.last = answer
        self._done()

    async def close(self) -> None:
        task = self._task
        self.want(None)
        if task:
            await asyncio.wait([task])
        await _end(self._idle)


async def _end(process: asyncio.subprocess.Process | None) -> None:
    if process:
        with suppress(ProcessLookupError):
            process.kill()
        await process.communicate()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and is the parent's to handle.
    if hasattr(os, "nice"):
        os.nice(10)
    while size := int.from_bytes(sys.stdin.buffer.read(_LENGTH)):
        function, *arguments = pickle.loads(sys.stdin.buffer.read(size))
        try:
            answer = function(*arguments)
        except FudgeError as error:
            answer = str(error)
        try:
            sys.stdout.buffer.write(_framed(answer))
            sys.stdout.buffer.flush()
        except OSError:
            os._exit(0)  # The table has gone.


if __name__ == "__main__":
    _serve()

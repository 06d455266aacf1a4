"""Listening for the table, and running it until it is stopped."""

import asyncio
import errno
import gc
import os
import signal
import socket
from collections.abc import Callable
from types import FrameType

import uvicorn

from fudgekit.campaign.table import Table
from fudgekit.errors import FudgeError
from fudgekit.web.address import Address
from fudgekit.web.app import make_app
from fudgekit.web.drawing import environment

LARGEST_MESSAGE = 1024
"""Pages send nothing over the WebSocket."""
GRACE = 0.5
"""Seconds that a request under way is given to finish, once the table is stopping."""


def listen(port: int, lan: bool) -> socket.socket:
    # asyncio turns off Nagle's 40 ms delay only on sockets that name their protocol.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if os.name != "nt":  # On Windows it would let two servers share the port.
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(("0.0.0.0" if lan else "127.0.0.1", port))
        listener.listen(1024)
    except OSError as error:
        listener.close()
        why = (
            "is in use, perhaps by another table"
            if error.errno == errno.EADDRINUSE
            else f"cannot be used ({error.strerror})"
        )
        raise FudgeError(f"Port {port} {why}. Choose another with --port.") from None
    return listener


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, ready: Callable[[], None]) -> None:
        super().__init__(config)
        self.ready = ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:  # Not under nohup.
            signal.signal(signal.SIGHUP, self.handle_exit)  # Closing the terminal is how many people stop it.
        self.ready()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """uvicorn's own would skip the tidying on a second Ctrl-C, and then raise the signal again."""
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().call_later(GRACE, self._hang_up)
        await super().shutdown(sockets)

    def _hang_up(self) -> None:
        """On a phone that has gone to sleep in mid-request, for one. Cancelling its task would print a traceback."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()


def serve(table: Table, listener: socket.socket, address: Address, ready: Callable[[], None]) -> None:
    config = uvicorn.Config(
        make_app(table, address),
        log_level="warning",
        access_log=False,  # Its lines would hold the seats' links.
        server_header=False,
        proxy_headers=False,
        ws="websockets-sansio",
        ws_max_size=LARGEST_MESSAGE,
        ws_per_message_deflate=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=10,
    )
    for name in environment().list_templates():
        environment().get_template(name)  # Compiled now, so that no roll waits for it.
    gc.freeze()  # What is loaded by now stays, and need not be searched for garbage between rolls.
    asyncio.run(_Server(config, ready).serve([listener]))

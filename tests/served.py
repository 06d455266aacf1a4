"""A real `fudge serve` process on loopback, and its API."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from uuid import uuid4

import httpx
from tables import EXAMPLES


class Served:
    """Leaving its `with` block stops it, and fails if it printed a traceback."""

    def __init__(self, *flags, path="game.fudge", example=False):
        self.path, self.port = Path(path).resolve(), 0
        self.flags = [*flags, *(["--from", str(EXAMPLES)] if example else [])]
        self.errors = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.start()

    def start(self):
        """Again on the same port, after a stop."""
        line = [
            sys.executable,
            "-m",
            "fudgekit",
            "serve",
            self.path,
            "--port",
            str(self.port),
            "--no-browser",
            "--json",
        ]
        self.process = subprocess.Popen([*line, *self.flags], stdout=subprocess.PIPE, stderr=self.errors, text=True)
        ready = self.process.stdout.readline()
        assert ready, self.stderr()
        self.url, self.gm_token = json.loads(ready)["url"], json.loads(ready)["gm_token"]
        self.port = int(self.url.rpartition(":")[2])
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=60)

    def stop(self, kill=False):
        self.process.kill() if kill else self.process.terminate()
        self.process.wait(30)
        self.process.stdout.close()
        self.http.close()

    def stderr(self):
        self.errors.seek(0)
        return self.errors.read()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        with self.errors:
            assert "Traceback" not in self.stderr(), self.stderr()

    def bearer(self, token=None):
        return {"authorization": f"Bearer {token or self.gm_token}"}

    def post(self, type, token=None, **given):
        return self.http.post(
            "/api/commands", json={"id": uuid4().hex, "type": type} | given, headers=self.bearer(token)
        )

    def do(self, type, token=None, **given):
        response = self.post(type, token, **given)
        assert response.status_code == 200, response.text
        return response.json()

    def state(self, token=None):
        return self.http.get("/api/state", headers=self.bearer(token)).json()

    def log(self, token=None):
        entries = []
        while True:
            after = {"after": entries[-1]["seq"] if entries else 0}
            page = self.http.get("/api/log", params=after, headers=self.bearer(token)).json()["entries"]
            if not page:
                return entries
            entries += page

    def who(self, name):
        return next(one for one in self.state()["characters"].values() if one["sheet"]["name"] == name)

    def token_of(self, name):
        """That of the seat of the character of this name."""
        return self.state()["seats"][self.who(name)["seat"]]["token"]

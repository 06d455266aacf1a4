"""The campaign file: one SQLite database.

`entries` is the log, and the only truth. `fields` is a snapshot of the state, `writes` and `private` are indexes, and
all three are rebuilt from the log whenever they do not match it.
"""

import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from zlib import crc32

import msgspec
from msgspec import UNSET

from fudgekit.campaign.state import Event
from fudgekit.campaign.story import EVERYONE, GM, Entry
from fudgekit.errors import FudgeError
from fudgekit.formats.files import FilePath

FORMAT = 1
APPLICATION = 0x46554447
"""SQLite's `application_id`: FUDG."""
MIGRATIONS: dict[int, Callable[[sqlite3.Connection], None]] = {}
"""From each older format to the next. They run in one transaction, after a copy of the file is put beside it."""
PATIENCE = 1.0
"""How many seconds to wait for another program's lock."""

_TRUTH = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE entries (
    seq INTEGER PRIMARY KEY, author TEXT NOT NULL, id BLOB NOT NULL, public INTEGER NOT NULL, is_public INTEGER NOT NULL,
    undoes INTEGER, body BLOB NOT NULL, UNIQUE (author, id)
);
CREATE INDEX undoing ON entries (undoes) WHERE undoes IS NOT NULL;
CREATE INDEX shown ON entries (seq) WHERE is_public;
"""
_CACHES = {
    "fields": "(key TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID",
    "writes": "(key TEXT, seq INTEGER, PRIMARY KEY (key, seq)) WITHOUT ROWID",
    "private": "(seat TEXT, seq INTEGER, number INTEGER NOT NULL, PRIMARY KEY (seat, seq)) WITHOUT ROWID",
}
_ENTRY = msgspec.json.Decoder(Entry)
_OPEN: Counter[Path] = Counter()
"""The files that this process has open."""


class StorageError(FudgeError):
    """The file cannot be read or written just now."""


@contextmanager
def explained(path: object) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError, msgspec.MsgspecError) as error:
        name = getattr(error, "sqlite_errorname", "")
        if name == "SQLITE_FULL" or getattr(error, "errno", None) == 28:
            why = "The disk is full. Free some space, and try again."
        elif name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            why = "Another program has the file locked. Close it, and try again."
        elif name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or isinstance(error, msgspec.MsgspecError):
            why = "The file is damaged. Open a backup instead."
        else:
            why = f"It cannot be used ({getattr(error, 'strerror', None) or error}). Check its folder and the disk."
        raise StorageError(f"{Path(str(path)).name}: {why} Nothing was changed.") from None


def _check_format(path: Path, version: int) -> None:
    if version > FORMAT:
        raise FudgeError(f"{path.name} has format {version}, from a newer fudgekit. Upgrade fudgekit to open it.")


def _check_header(path: Path) -> None:
    """Before SQLite sees the file, since merely opening somebody's database can write to it."""
    if path.is_dir():
        raise FudgeError(f"{path} is a folder. Name the campaign's file, such as {path / 'my.fudge'}.")
    if not path.is_file():
        raise FudgeError(f"There is no campaign file {path}. Start one with: fudge serve {path.name}")
    if _OPEN[path.resolve()]:
        # Closing any handle on a file drops the whole process's POSIX locks on it, SQLite's included. The next
        # reader would then take itself for the last, and delete the write-ahead log from under the writer.
        return
    with path.open("rb") as file:
        header = file.read(100)
    if not header.startswith(b"SQLite format 3\0") or int.from_bytes(header[68:72]) != APPLICATION:
        raise FudgeError(f"{path.name} is not a fudgekit campaign, and was left as it is. Choose another name.")
    _check_format(path, int.from_bytes(header[60:64]))


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """A new file appears whole or not at all."""
    with explained(path):
        if path.exists() and (not path.is_file() or path.stat().st_size):
            raise FudgeError(f"{path} already exists. Choose another name.")
        if not path.parent.is_dir():
            raise FudgeError(f"{path} cannot be used. There is no folder {path.parent}: make it, or choose another.")
    draft = path.with_name(f".fudge-{os.urandom(6).hex()}.tmp")
    try:
        with explained(path):
            draft.touch(0o600)  # It holds every seat's link.
            yield draft
            for stale in ("-wal", "-shm"):
                Path(f"{path}{stale}").unlink(missing_ok=True)
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def create(path: FilePath, gm_token: str, entries: Iterable[Entry]) -> None:
    with drafting(Path(path)) as draft, closing(sqlite3.connect(draft, isolation_level=None)) as db:
        db.executescript(f"PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT}; {_TRUTH}")
        db.execute("BEGIN")
        db.execute("INSERT INTO meta VALUES ('gm_token', ?), ('name', ?)", (gm_token, os.urandom(4).hex()))
        _make_caches(db)
        for entry in entries:
            _insert(db, entry)
        db.execute("COMMIT")


def _make_caches(db: sqlite3.Connection) -> None:
    for name, shape in _CACHES.items():
        db.execute(f"DROP TABLE IF EXISTS {name}")
        db.execute(f"CREATE TABLE {name} {shape}")
    db.execute("REPLACE INTO meta VALUES ('checksum', '0')")


def _checksum(fields: Iterable[tuple[str, object]]) -> int:
    """A sum, so that it can be kept up one field at a time."""
    return sum(crc32(value, crc32(str(key).encode())) if isinstance(value, bytes) else 1 for key, value in fields)


def _insert(db: sqlite3.Connection, entry: Entry) -> None:
    public = EVERYONE in entry.cards
    (count,) = db.execute("SELECT public FROM entries ORDER BY seq DESC LIMIT 1").fetchone() or (0,)
    row = (entry.seq, entry.author, entry.id.encode(), count + public, public, entry.undoes, msgspec.json.encode(entry))
    db.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)", row)
    _index(db, entry)


def _index(db: sqlite3.Connection, entry: Entry) -> None:
    change = 0
    for event in entry.events:
        change -= _checksum(db.execute("SELECT * FROM fields WHERE key = ?", (event.key,)))
        if event.after is UNSET:
            db.execute("DELETE FROM fields WHERE key = ?", (event.key,))
        else:
            row = (event.key, msgspec.json.encode(event.after))
            db.execute("REPLACE INTO fields VALUES (?, ?)", row)
            change += _checksum([row])
    db.execute("UPDATE meta SET value = value + ? WHERE key = 'checksum'", (change,))
    db.executemany(
        "INSERT INTO writes VALUES (?, ?)", [(event.key, entry.seq) for event in entry.events if not event.tidy]
    )
    for seat in entry.cards.keys() - {GM} if EVERYONE not in entry.cards else ():
        db.execute("INSERT INTO private VALUES (?, ?, ?)", (seat, entry.seq, _private(db, seat, entry.seq) + 1))
    db.execute("REPLACE INTO meta VALUES ('snapshot', ?)", (str(entry.seq),))


def _private(db: sqlite3.Connection, seat: str, seq: int) -> int:
    row = db.execute(
        "SELECT number FROM private WHERE seat = ? AND seq <= ? ORDER BY seq DESC LIMIT 1", (seat, seq)
    ).fetchone()
    return int(row[0]) if row else 0


class Store:
    """Only one store at a time may be opened to `write`. Any number may read beside it."""

    def __init__(self, path: FilePath, *, write: bool = True) -> None:
        self.path = Path(path)
        self._lock: sqlite3.Connection | None = None
        with explained(path):
            _check_header(self.path)
            # One thread uses it at a time, though not always the one that opened it.
            self.db = sqlite3.connect(self.path, timeout=PATIENCE, isolation_level=None, check_same_thread=False)
            self._held: Path | None = self.path.resolve()
            _OPEN[self._held] += 1
            try:
                self._open(write)
            except BaseException:
                self.close()
                raise

    def _open(self, write: bool) -> None:
        (version,) = self.db.execute("PRAGMA user_version").fetchone()
        _check_format(self.path, version)
        if write or version < FORMAT:
            self._take_lock()
            self.db.execute("PRAGMA journal_mode = WAL")
            self.db.execute("PRAGMA synchronous = FULL")  # A commit is on the disk before it returns.
            self.db.execute("PRAGMA fullfsync = ON")
            self._migrate(version)
            with self.transaction():
                if not self._caches_match():
                    _make_caches(self.db)
                    for entry in self.entries():
                        _index(self.db, entry)

    def _caches_match(self) -> bool:
        tables = {name for (name,) in self.db.execute("SELECT name FROM sqlite_master")}
        return (
            tables >= _CACHES.keys()
            and self.meta("snapshot") == str(self.last_seq())
            and self.meta("checksum") == str(_checksum(self.db.execute("SELECT * FROM fields")))
            and self._value("SELECT 1 FROM writes") is not None
        )

    def _take_lock(self) -> None:
        """SQLite's own lock, on an empty file beside the campaign: it works everywhere, and dies with the process."""
        lock = sqlite3.connect(f"{self.path.resolve()}-lock", timeout=0, isolation_level=None, check_same_thread=False)
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            lock.close()
            if error.sqlite_errorname != "SQLITE_BUSY":
                raise
            raise StorageError(
                f"{self.path.name} is locked: another fudge serve has it open. Use that one, or stop it."
            ) from None
        self._lock = lock

    def _migrate(self, version: int) -> None:
        if version == FORMAT:
            return
        if any(step not in MIGRATIONS for step in range(version, FORMAT)):
            raise FudgeError(
                f"{self.path.name} has format {version}, which no fudgekit has written. Open a backup instead."
            )
        if not (copy := self.path.with_name(f"{self.path.name}.format-{version}")).exists():
            self.backup(copy)
        with self.transaction():
            for step in range(version, FORMAT):
                MIGRATIONS[step](self.db)
            self.db.execute("DELETE FROM meta WHERE key = 'snapshot'")
            self.db.execute(f"PRAGMA user_version = {FORMAT}")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with explained(self.path):
            self.db.execute("BEGIN IMMEDIATE")
            try:
                yield
                self.db.execute("COMMIT")
            finally:
                if self.db.in_transaction:
                    self.db.execute("ROLLBACK")

    def append(self, entry: Entry) -> None:
        with self.transaction():
            _insert(self.db, entry)

    def checkpoint(self) -> None:
        """Fold the write-ahead log into the file, so that a plain copy of it is whole."""
        with suppress(sqlite3.Error):
            self.db.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def backup(self, target: FilePath) -> None:
        with drafting(Path(target)) as draft, closing(sqlite3.connect(draft)) as copy:
            self.db.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")

    def close(self) -> None:
        self.db.close()
        if self._held is not None:
            _OPEN[self._held] -= 1
            self._held = None
        if self._lock is not None:
            self._lock.close()
            self._lock = None
            with suppress(OSError):
                os.unlink(f"{self.path.resolve()}-lock")

    def _read(self, where: str, *values: object) -> Iterator[Entry]:
        with explained(self.path):
            for (body,) in self.db.execute(f"SELECT body FROM entries {where}", values):
                yield _ENTRY.decode(body)

    def _value(self, query: str, *values: object) -> Any:
        with explained(self.path):
            return (self.db.execute(query, values).fetchone() or (None,))[0]

    def meta(self, key: str) -> str:
        return str(self._value("SELECT value FROM meta WHERE key = ?", key) or "")

    def last_seq(self) -> int:
        return int(self._value("SELECT max(seq) FROM entries") or 0)

    def snapshot(self) -> list[Event]:
        with explained(self.path):
            return [
                Event(key, after=msgspec.json.decode(value)) for key, value in self.db.execute("SELECT * FROM fields")
            ]

    def entries(self) -> Iterator[Entry]:
        return self._read("ORDER BY seq")

    def entry(self, seq: int) -> Entry | None:
        return next(self._read("WHERE seq = ?", seq), None)

    def given(self, author: str, id: str) -> Entry | None:
        return next(self._read("WHERE author = ? AND id = ?", author, id.encode()), None)

    def later_writers(self, entry: Entry) -> list[Entry]:
        """The entries since this one that wrote any of its fields, newest first."""
        query = "SELECT seq FROM writes WHERE key = ? AND seq > ?"
        keys = [event.key for event in entry.events if not event.tidy]
        with explained(self.path):
            later = {seq for key in keys for (seq,) in self.db.execute(query, (key, entry.seq))}
        return [found for seq in sorted(later, reverse=True) if (found := self.entry(seq))]

    def rules_changed(self, since: int) -> bool:
        return bool(self._value("SELECT 1 FROM writes WHERE key GLOB 'rules/*' AND seq > ?", since))

    def is_undone(self, seq: int) -> bool:
        """An undo can itself be undone, so the newest of all that descend from the entry has the last word."""
        family = "SELECT ?, 0 UNION SELECT entries.seq, NOT undone FROM entries JOIN family ON undoes = family.seq"
        query = f"WITH RECURSIVE family (seq, undone) AS ({family}) SELECT undone FROM family ORDER BY seq DESC LIMIT 1"
        return bool(self._value(query, seq))

    def number(self, viewer: str, seq: int) -> int:
        """How many entries, up to this one, the viewer can see. A player's `seq` has no gaps for secrets."""
        if viewer == GM:
            return seq
        public = int(self._value("SELECT public FROM entries WHERE seq = ?", seq) or 0)
        with explained(self.path):
            return public + _private(self.db, viewer, seq)

    def seen(self, viewer: str, seq: int, most: int, *, before: bool = False) -> list[Entry]:
        """The viewer's entries next after this one, or next before it, oldest first."""
        test, order = ("<", "DESC") if before else (">", "ASC")
        found = list(
            self._read(f"WHERE seq {test} ? {'AND is_public' * (viewer != GM)} ORDER BY seq {order} LIMIT ?", seq, most)
        )
        own = f"SELECT seq FROM private WHERE seat = ? AND seq {test} ? ORDER BY seq {order} LIMIT ?"
        found = sorted([*found, *self._read(f"WHERE seq IN ({own})", viewer, seq, most)], key=lambda entry: entry.seq)
        return found[-most:] if before else found[:most]

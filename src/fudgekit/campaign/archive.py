"""Starting a campaign file, and carrying one in and out as JSON."""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from fudgekit.api.setting import dice_of
from fudgekit.campaign import store
from fudgekit.campaign.commands.casting import add_copies, as_character, seat_character
from fudgekit.campaign.commands.fighting import SetFight
from fudgekit.campaign.deciding import Desk
from fudgekit.campaign.records import Scene, Seat
from fudgekit.campaign.reviving import MISSHAPEN
from fudgekit.campaign.state import Campaign
from fudgekit.campaign.story import GM, Entry
from fudgekit.campaign.table import first_entry, new_token, replay
from fudgekit.errors import FudgeError, LimitError
from fudgekit.formats.fighter_line import read_foe
from fudgekit.formats.files import FilePath, naming, read_bytes, read_text
from fudgekit.formats.rules_file import check_format
from fudgekit.formats.sheet_file import load_sheet
from fudgekit.rules.ruleset import Ruleset

LARGEST_EXPORT = 1_000_000_000


class Archive(Struct):
    kind: Literal["fudgekit campaign"]
    format: int
    gm_token: str
    entries: list[Entry]


def _gather(desk: Desk, folder: Path) -> None:
    """Seat `party/*.toml`, offer `templates/*.toml`, hide `foes/*.toml`, and set the lines of `fight.txt` on the party."""
    if not folder.is_dir():
        raise FudgeError(f"There is no folder {folder}.")
    for path in sorted(folder.glob("party/*.toml")):
        sheet = load_sheet(desk.rules, path)
        seat = desk.put(Seat(*desk.new(), f"{sheet.name}'s player", new_token()))
        desk.change(seat_character(desk, sheet, seat.id, True, False), approved=True)
    fought = []
    if (plan := folder / "fight.txt").exists():
        with naming(plan):
            for line in read_text(plan).splitlines():
                if line.strip() and not line.startswith("#"):
                    foe = read_foe(desk.rules, str(folder / line) if ".toml" in line else line)
                    add_copies(desk, as_character(foe, False), foe.count)
                    fought.append(foe.sheet.name)
        SetFight(id="").decide(desk)
    for path in sorted([*folder.glob("foes/*.toml"), *folder.glob("templates/*.toml")]):
        sheet = load_sheet(desk.rules, path)
        if sheet.name not in fought:
            desk.change(seat_character(desk, sheet, "", False, True), template=path.parent.name == "templates")


def start(path: FilePath, rules: Ruleset, folder: FilePath | None = None) -> None:
    title = Path(path).stem if folder is None else rules.name
    desk = Desk(Campaign(rules, Scene(title.encode(errors="replace").decode())), GM, "", 1, dice_of(None), new_token)
    if folder is not None:
        _gather(desk, Path(folder))
    store.create(path, new_token(), [first_entry(desk.campaign)])


def export(opened: store.Store) -> bytes:
    """The whole log, secrets and seats' links included."""
    return msgspec.json.encode(
        Archive("fudgekit campaign", store.FORMAT, opened.meta("gm_token"), list(opened.entries()))
    )


def restore(source: FilePath, path: FilePath) -> int:
    """Make a new campaign file from an export, and count its entries."""
    with naming(source):
        if Path(source).is_file() and Path(source).stat().st_size > LARGEST_EXPORT:
            raise LimitError("The file is larger than the limit of 1 GB.")
        data = read_bytes(source, Path(source).stat().st_size if Path(source).is_file() else 0)
        data = (
            data.decode("utf-16", "replace").encode()
            if data[:2] in (b"\xff\xfe", b"\xfe\xff")
            else data.removeprefix(b"\xef\xbb\xbf")
        )
        try:
            check_format(msgspec.json.decode(data, type=_Versioned).format, store.FORMAT)
            archive = msgspec.json.decode(data, type=Archive)
            if not archive.entries or [entry.seq for entry in archive.entries] != list(
                range(1, len(archive.entries) + 1)
            ):
                raise ValueError("its entries are not numbered from 1 without a gap")
            if len(archive.gm_token) < 20 or any(
                GM not in entry.cards or (entry.undoes or 0) >= entry.seq for entry in archive.entries
            ):
                raise ValueError("a token or an entry is incomplete")
            if len({(entry.author, entry.id) for entry in archive.entries}) < len(archive.entries):
                raise ValueError("two of its entries share an id")
            replay(archive.entries)
        except (msgspec.MsgspecError, RecursionError, *MISSHAPEN) as error:
            raise FudgeError(f"This is not a campaign from `fudge campaign export`: {error}.") from None
    store.create(path, archive.gm_token, archive.entries)
    return len(archive.entries)


class _Versioned(Struct):
    format: int

import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as strategies

from mailfilter.config.users import SITE
from mailfilter.errors import Failure
from mailfilter.learning.follower import catch_up
from mailfilter.models import arrays
from mailfilter.store import snapshots
from mailfilter.store.snapshots import SnapshotFiles, Snapshots
from tests.support.lessons import contents, course, lesson, models, teach

TYPES = st.sampled_from(["u1", "<u2", "<f4", "<i8", "?", "<U3", [("count", "<u2"), ("weight", "<f4")]])
ARRAYS = strategies.arrays(TYPES.map(np.dtype), strategies.array_shapes(min_dims=0, min_side=0, max_side=3))


@given(st.dictionaries(st.text("ab予", max_size=2), ARRAYS.map(np.transpose), max_size=3))
def test_arrays_round_trip(originals):
    copies, note = arrays.decode(b"".join(arrays.encode(originals, {"note": 1})))
    assert note == {"note": 1} and list(copies) == list(originals)
    for copy, original in zip(copies.values(), originals.values(), strict=True):
        assert (copy.dtype, copy.shape, copy.tobytes()) == (
            original.dtype,
            original.shape,
            original.tobytes(),
        )


def test_any_flipped_or_missing_byte_is_noticed():
    whole = b"".join(arrays.encode({"a": np.arange(5)}))
    for at in range(len(whole)):
        for damaged in whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]:
            with pytest.raises(ValueError):
                arrays.decode(damaged)


def test_reading_an_untaught_state_creates_nothing(on_sqlite):
    catch_up(on_sqlite)
    untaught = models(on_sqlite, "sales")
    assert (untaught.spam.ham, untaught.junk, untaught.gone) == (0, "Junk", frozenset())
    assert not on_sqlite.state.exists()


def test_a_reader_picks_up_new_files_and_keeps_the_old_ones_whole(on_sqlite, monkeypatch):
    monkeypatch.setattr(snapshots, "RECHECK_SECONDS", 0)
    teach(on_sqlite, course(2))
    reader = Snapshots(on_sqlite.state)
    old = reader.get(SITE)
    teach(on_sqlite, [lesson("spam", 9)])
    new = reader.get(SITE)
    assert (old.spam.spam, new.spam.spam) == (2, 3)
    assert new.folders is old.folders


@pytest.mark.parametrize("keep", [0, 0.5])
def test_a_damaged_snapshot_is_refused_and_then_made_again(on_sqlite, keep):
    teach(on_sqlite, course(2))
    before = contents(on_sqlite)
    path = SnapshotFiles(on_sqlite.state, SITE).folder / "spam"
    os.truncate(path, int(keep * path.stat().st_size))
    with pytest.raises(Failure, match="is damaged"):
        models(on_sqlite)
    catch_up(on_sqlite)
    assert contents(on_sqlite) == before


def test_a_damaged_ledger_leaves_the_last_models_in_use(on_sqlite, caplog):
    teach(on_sqlite, course(2))
    (on_sqlite.state / "ledger.db").write_bytes(b"not a database" * 100)
    catch_up(on_sqlite)
    assert "ledger.db is damaged" in caplog.text
    assert models(on_sqlite).spam.spam == 2


def test_many_users_do_not_use_up_file_descriptors(on_sqlite, monkeypatch):
    monkeypatch.setattr(snapshots, "MAX_OWNERS", 2)
    users = [f"user{number}" for number in range(8)]
    for user in users:
        teach(on_sqlite, [lesson("Budget", 1)], user)
    reader = Snapshots(on_sqlite.state)
    before = len(os.listdir("/dev/fd"))  # noqa: PTH208
    assert [reader.get(user).spam.ham for user in users] == [1] * 8
    assert len(os.listdir("/dev/fd")) <= before + 2 * 3  # noqa: PTH208


@pytest.mark.parametrize("name", ["../../outside@example.org", "site", "x" * 400])
def test_a_user_name_is_never_a_path(on_sqlite, name):
    teach(on_sqlite, [lesson("spam", 1)], name)
    assert (models(on_sqlite, name).spam.spam, models(on_sqlite).spam.spam) == (1, 0)
    assert [path.parent.parent for path in on_sqlite.state.parent.rglob("spam")] == [
        on_sqlite.state / "models"
    ]

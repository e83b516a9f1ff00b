import sqlite3
from contextlib import closing
from pathlib import Path

from mailfilter.learning.follower import publish_all
from mailfilter.store.audit import audit_store
from mailfilter.store.ledger import Changes
from tests.support.lessons import forget, lesson, models, teach


def test_a_format_1_ledger_opens_whole(on_sqlite):
    on_sqlite.state.mkdir()
    with closing(sqlite3.connect(on_sqlite.state / "ledger.db")) as ledger:
        ledger.executescript(Path(__file__).with_name("ledger-format-1.sql").read_text("utf-8"))

    assert audit_store(on_sqlite).endswith("is whole, with 5 lessons")
    publish_all(on_sqlite)
    site, sales = models(on_sqlite), models(on_sqlite, "sales")
    assert (site.spam.ham, site.spam.spam) == (3, 1)
    assert sales.folders.lessons == {"Budget": 1, "旅行": 1}
    assert (sales.junk, sales.gone) == ("迷惑メール", {"Old"})

    # Its messages must still be recognized, or each would be learned a second time.
    assert teach(on_sqlite, [lesson("spam", 1)]) == Changes(unchanged=1)
    assert forget(on_sqlite, [lesson("Budget", 1)], "sales") == Changes(forgotten=1)

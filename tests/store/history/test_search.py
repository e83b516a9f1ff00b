import json
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from wcwidth import wcswidth

from mailfilter.config.schema import Config
from mailfilter.errors import Failure
from mailfilter.learning.erasure import erase
from mailfilter.store import history_index
from mailfilter.store.backup import back_up, restore
from mailfilter.store.history import EVERYONE, SEGMENT, History, Scope
from mailfilter.store.history_keeper import keep
from mailfilter.store.history_search import search
from mailfilter.store.history_terms import fold, pattern, terms_of
from tests.support.daemons import eventually
from tests.support.history import assessed, record

MAIL = [
    ("Budget review", "The budgets are due on Thursday"),
    ("来期の予算について", "予算会議は木曜日に変更"),
    ("ｶﾞｲﾄﾞの改訂", "㈱例のＢＵＤＧＥＴ案"),
    ("Straße 100% C++", "Ticket inv2024000017 for AI"),
    ("Mail said", "ticket inv2024000018"),
]
CONTEXTS = {
    "budget": [("㈱例の", "ＢＵＤＧＥＴ", "案"), ("The ", "budget", "s are due on Thursday")],
    "予算": [("", "予算", "会議は木曜日に変更")],
    "期": [("来", "期", "の予算について")],
    "木曜日\u3000来期": [("予算会議は", "木曜日", "に変更")],
    "ガイド": [("", "ｶﾞｲﾄﾞ", "の改訂")],
    "株": [("", "㈱", "例のＢＵＤＧＥＴ案")],
    "STRASSE": [("", "Straße", " 100% C++")],
    "%": [("Straße 100", "%", " C++")],
    "c++": [("Straße 100% ", "C++", "")],
    "ai": [("Ticket inv2024000017 for ", "AI", "")],
    "inv2024000018": [("ticket ", "inv2024000018", "")],
    "review thursday": [("Budget ", "review", "")],
    "review 予算": [],
    "udget": [],
    "算予": [],
    "_": [],
}


def contexts(history, query, limit=9, **options):
    return [hit[1:] for hit in search(history, query, limit, **options)]


def fill_a_segment(site, history):
    record(site, [assessed(*mail) for mail in MAIL], to=["sales"])
    record(site, [assessed("filler")] * SEGMENT, to=["legal"])
    assert history_index.unindexed(history.database) == [0]


def test_the_same_hits_without_the_index_and_with_it(site, history):
    fill_a_segment(site, history)
    assert {query: contexts(history, query) for query in CONTEXTS} == CONTEXTS

    stop = threading.Event()
    threading.Thread(target=keep, args=(site, stop), daemon=True).start()
    eventually(lambda: not history_index.unindexed(history.database))
    stop.set()
    assert {query: contexts(history, query) for query in CONTEXTS} == CONTEXTS
    assert history_index.candidates(history.database, 0, history_index.key_ranges(["予算"], EVERYONE)) == [2]

    across_segments = search(history, "filler", 3, before=SEGMENT + 1)
    assert [hit.entry.id for hit in across_segments] == [SEGMENT, SEGMENT - 1, SEGMENT - 2]
    sales = History(history.database, Scope("sales"))
    assert (contexts(sales, "filler"), contexts(sales, "予算")) == ([], CONTEXTS["予算"])


def test_backup_restore_and_erase_leave_no_stale_index(site, history, tmp_path):
    fill_a_segment(site, history)
    history_index.build(history.database, 0)
    back_up(site, tmp_path / "backup")

    erase(site, "sales")
    assert history.database.execute("SELECT count(*) FROM history_index") == [(0,)]
    history_index.build(history.database, 0)
    assert contexts(history, "予算") == []

    restore(site, tmp_path / "backup", replace=True)
    [hit] = search(history, "予算", 9)
    assert history.message(hit.entry).subject == "来期の予算について"


@given(st.text("abéя19 -予算あｶﾞß😀", max_size=30), st.integers(0, 30), st.integers(1, 15))
def test_the_index_never_rules_out_a_match(text, start, length):
    folded = fold(text)
    keys = terms_of(folded).keys.tolist()
    words = [word for word in folded[start : start + length].split() if pattern(word).search(folded)]
    for lowest, highest in history_index.key_ranges(words, EVERYONE):
        assert any(lowest <= key <= highest for key in keys)


@pytest.mark.parametrize("query", [" ", "x" * 101])
def test_an_empty_or_endless_query_is_refused(query):
    with pytest.raises(Failure, match="search"):
        search(None, query, 9)


def test_the_command_aligns_wide_and_narrow_text(mailfilter):
    assert b"No history" in mailfilter("search", "予算").stderr
    summaries = [
        "予算の件",
        "Re: ｶﾞｲﾄﾞと予算\x1b[2J",
        "長い前置き" * 20 + "予算" + "と長い続き" * 20,
        "x" * 99 + "予算",
    ]
    record(Config(state=mailfilter.state), [assessed(summary=summary) for summary in summaries])
    mailfilter.environment["COLUMNS"] = "80"

    lines = mailfilter("search", "予算").stdout.decode().splitlines()
    assert len(lines) == 4
    assert len({wcswidth(line.partition("予算")[0]) for line in lines}) == 1
    assert all(0 < wcswidth(line) <= 80 for line in lines)

    done = mailfilter("search", "--json", "--limit", "1", "予算")
    assert json.loads(done.stdout)["left"] == "x" * 99
    assert b"--limit shows more" in done.stderr

import time
from concurrent.futures import ThreadPoolExecutor

from msgspec.structs import replace

from mailfilter.assessment import Assessment, Choice, Evidence
from mailfilter.config.history import HistorySettings
from mailfilter.counters import Counters
from mailfilter.store import history_recorder
from mailfilter.store.history import DAY, EVERYONE, MAX_BATCH, History, Scope, day_of, open_history
from mailfilter.store.history_keeper import expire
from mailfilter.store.history_recorder import Recorder
from tests.support.daemons import eventually
from tests.support.history import assessed, record


def subjects(history, view="all"):
    return [entry.subject for entry in history.recent(view, 10_000)]


def test_an_entry_holds_the_assessment(site, history):
    evidence, folders = (Evidence("word:予算", -1.5),), (Choice("仕事/予算", 0.9),)
    assessment = assessed(
        "予算", "木曜日に変更", log_odds=-3.25, folder="仕事/予算", evidence=evidence, folders=folders
    )
    began = time.time()
    record(site, [assessment], to=["Sales@example.net"])

    [entry] = history.recent("all", 9)
    assert began <= entry.time <= time.time()
    assert entry[3:9] == ("ham", -3.25, "仕事/予算", "desk@example.org", "予算", "木曜日に変更")
    assert (entry.owner, entry.details.recipients, entry.details.queue_id) == (
        "sales",
        ["Sales@example.net"],
        "4AB12",
    )
    assert (entry.details.evidence, entry.details.folders) == (evidence, folders)
    assert history.message(entry) == assessment.message


def test_shared_mail_shows_each_user_only_their_own_recipients(site, history):
    record(
        site,
        [assessed()],
        to=["sales@example.net", "legal@example.net", "sales+x@example.net", "a@b.example"],
    )

    def recipients(scope):
        return [entry.details.recipients for entry in History(history.database, scope).recent("all", 9)]

    assert recipients(Scope("sales")) == [["sales@example.net", "sales+x@example.net"]]
    assert recipients(Scope("legal")) == [["legal@example.net"]]
    assert len(recipients(EVERYONE)) == 3
    assert [entry.owner for entry in History(history.database, Scope("legal")).entries([1, 2, 3])] == [
        "legal"
    ]


def test_concurrent_recorders_lose_nothing_and_keep_each_extract_with_its_entry(site, history):
    mail = {user: [assessed(f"{user} {n}") for n in range(MAX_BATCH + 3)] for user in ("sales", "legal")}
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda user: record(site, mail[user], to=[user]), mail))

    entries = history.recent("all", 10_000)
    assert [entry.id for entry in entries] == list(range(2 * (MAX_BATCH + 3), 0, -1))
    assert all(history.message(entry).subject == entry.subject for entry in entries[::7])
    assert history.volume("") == {(day_of(entries[0].time), "ham"): len(entries)}


def test_views_pages_and_score_bands(site, history):
    scores = {"ham": -400.0, "unsure": 0.5, "spam": 7.9}
    record(site, [assessed(verdict, verdict=verdict, log_odds=score) for verdict, score in scores.items()])

    assert [subjects(history, view) for view in ("ham", "review", "spam")] == [["ham"], ["unsure"], ["spam"]]
    assert [entry.subject for entry in history.recent("all", 1, before=3)] == ["unsure"]
    assert history.scores("") == {(-15, "ham"): 1, (0, "unsure"): 1, (7, "spam"): 1}


def test_control_characters_and_failed_analyses_are_recorded_harmlessly(site, history):
    record(site, [assessed("a\x00b\x1b[2J"), Assessment.failed("analysis crashed")], to=[])

    failed, odd = history.recent("all", 9)
    assert odd.subject == "a\ufffdb\ufffd[2J"
    assert (failed.details.reason, history.message(failed)) == ("analysis crashed", None)


def test_what_is_not_recorded(site, history):
    record(replace(site, history=HistorySettings(enabled=False)), [assessed("turned off")])
    record(site, [assessed("comes again")], outcome="deferred")
    record(replace(site, history=HistorySettings(extract_days=0)), [assessed("no text")])

    [entry] = history.recent("all", 9)
    assert (entry.subject, history.message(entry)) == ("no text", None)


def test_extracts_expire_first_then_everything_and_ids_are_not_reused(site, history):
    record(site, [assessed()])
    expire(history.database, site.history, time.time() + 6 * DAY)
    [entry] = history.recent("all", 9)
    assert history.message(entry)

    expire(history.database, site.history, time.time() + 8 * DAY)
    assert (history.recent("all", 9), history.message(entry), history.oldest_extract()) == ([entry], None, 2)

    expire(history.database, site.history, time.time() + 32 * DAY)
    assert (subjects(history), history.volume("")) == ([], {})
    record(site, [assessed()])
    assert [entry.id for entry in history.recent("all", 9)] == [2]


def test_the_number_of_entries_and_extracts_is_bounded(site, history):
    record(site, [assessed(str(n)) for n in range(1200)])
    for subject in "xyz":
        record(site, [assessed(subject)])
    expire(history.database, HistorySettings(max_entries=4, max_extracts=2), time.time())

    kept = [(entry.subject, bool(history.message(entry))) for entry in history.recent("all", 9)]
    assert kept == [("z", True), ("y", True), ("x", False), ("1199", False)]


def test_entries_wait_out_a_failure_in_bounded_memory(on_sqlite, monkeypatch):
    monkeypatch.setattr(history_recorder, "MAX_WAITING_BYTES", 5000)
    monkeypatch.setattr(history_recorder, "_WRITE_EVERY_SECONDS", 0.02)
    obstacle = on_sqlite.state / "history.db"
    obstacle.mkdir(parents=True)
    counters = Counters(0)
    recorder = Recorder(on_sqlite, counters.row(0))
    for subject in "abcde":
        recorder.record(assessed(subject), [], "smtp", "delivered")
    eventually(lambda: counters.total("history_write_failures"))
    obstacle.rmdir()
    recorder.close()

    assert counters.total("history_dropped") == 2
    with open_history(on_sqlite) as database:
        assert subjects(History(database, EVERYONE)) == ["c", "b", "a"]


def test_a_batch_that_can_never_be_written_does_not_stop_the_history(on_sqlite, monkeypatch):
    monkeypatch.setattr(history_recorder, "_WRITE_EVERY_SECONDS", 0.001)
    counters = Counters(0)
    recorder = Recorder(on_sqlite, counters.row(0))
    recorder.record(assessed("poison", log_odds=float("nan")), [], "smtp", "delivered")
    eventually(lambda: counters.total("history_dropped"))
    recorder.record(assessed("next"), [], "smtp", "delivered")
    recorder.close()

    with open_history(on_sqlite) as database:
        assert subjects(History(database, EVERYONE)) == ["next"]

import json
import math
import os
import random
from xml.etree import ElementTree

import numpy as np
import pytest

from mailfilter.assessment import log_odds_of
from mailfilter.config.folders import FolderSettings
from mailfilter.config.spam import SpamSettings
from mailfilter.evaluation import measures
from mailfilter.evaluation.examples import in_date_order
from mailfilter.evaluation.folders import evaluate_folders
from mailfilter.evaluation.spam import suggest_threshold
from mailfilter.store.ledger import Lesson
from tests.support.command import Command
from tests.support.mailboxes import Maildir, mbox
from tests.support.topics import about, vector_of

ODD_NAME = "旅行 <$x$>"
RULES = "spam: {rules: [{name: offer, contains: pills39, score: 2}]}"


@pytest.fixture(scope="module")
def maildir(tmp_path_factory):
    maildir = Maildir(tmp_path_factory.mktemp("mail"))
    (maildir.folder("Budget") / "dovecot-keywords").write_text("0 todo\n")
    for number in range(30):
        maildir.add("Budget", about("budget", number), "Sa", days_old=30)
        maildir.add(ODD_NAME, about("travel", number), "S", days_old=30)
        maildir.add("Junk", about("pills", number), "S", days_old=30)
    return maildir


@pytest.fixture(scope="module")
def evaluated(maildir, tmp_path_factory):
    folder = tmp_path_factory.mktemp("evaluated")
    mailfilter = Command(folder, RULES)
    done = mailfilter("evaluate", "--json", "--compare", "--block", 15, "--pictures", folder / "svg", maildir)
    assert not mailfilter.state.exists()
    assert b"Warning" not in done.stderr
    return json.loads(done.stdout), folder / "svg"


def test_a_store_is_measured_for_spam_folders_and_tags(evaluated):
    report, _ = evaluated
    spam, folders, tags = report["spam"], report["folders"], report["tags"]
    assert report["messages"] == 90
    # The first thirty messages hold the ten spam that verdicts need.
    assert {label: sum(row.values()) for label, row in spam["confusion"].items()} == {"spam": 20, "ham": 40}
    assert spam["recall"] == spam["confusion"]["spam"]["spam"] / 20
    assert spam["ranking"]["one_minus_auc"] == 0
    assert (folders["messages"], folders["accuracy"], folders["precision"]) == (45, 1, 1)
    assert set(folders["confusion"]) == {"Budget", ODD_NAME}
    assert tags["tags"]["todo"]["f1"] == 1


def test_feature_sets_and_learners_are_compared(evaluated):
    spam = evaluated[0]["spam"]
    errors = {each["name"]: each["one_minus_auc"] for each in spam["learners"]}
    assert list(errors) == ["rules", "Bayes", "log-linear", "fused", "fused with rules"]
    assert errors["fused"] < errors["rules"] < 0.5
    assert [each["name"] for each in spam["feature_sets"]] == [
        "words",
        "words, phrases",
        "words, phrases, headers",
    ]


def test_pictures_show_folder_names_as_text(evaluated):
    pictures = {
        path.stem: "".join(ElementTree.parse(path).getroot().itertext()) for path in evaluated[1].iterdir()
    }
    assert len(pictures) == 8
    assert ODD_NAME in pictures["folders-confusion"]


def test_with_no_mail_given_the_lessons_are_measured_and_the_models_left_alone(mailfilter, maildir):
    def models():
        files = (path for path in mailfilter.state.rglob("*") if path.is_file() and "sqlite" not in path.name)
        return {path: path.read_bytes() for path in files}

    mailfilter("learn", maildir)
    before = models()
    text = mailfilter("evaluate", "--block", 15).stdout.decode()
    assert before
    assert models() == before
    for expected in "90 messages", "suggested threshold", "accuracy 100.00%", ODD_NAME, "todo":
        assert expected in text


def test_an_unreadable_path_does_not_stop_the_rest(mailfilter, tmp_path):
    for name, topic in ("spam", "pills"), ("ham", "chat"):
        (tmp_path / name).write_bytes(mbox(*(about(topic, number % 20) for number in range(25))))
    words = "--spam", tmp_path / "spam", "--ham", tmp_path / "ham", tmp_path / "absent"
    done = mailfilter("evaluate", "--json", *words, status=os.EX_NOINPUT)
    assert json.loads(done.stdout)["messages"] == 40  # repeats count once
    assert b"absent" in done.stderr


def test_nothing_to_measure_is_refused_with_the_remedy(mailfilter):
    assert b"give a STORE" in mailfilter("evaluate", status=os.EX_DATAERR).stderr
    assert not mailfilter.state.exists()


def test_no_message_is_judged_by_a_model_that_has_learned_it():
    vectors = [vector_of(about(f"unique{number}x", number)) for number in range(120)]
    folders = random.Random(1).choices("ABCD", k=120)
    assert evaluate_folders(vectors, folders, FolderSettings(), 40).accuracy < 0.45


def test_undated_mail_is_spread_among_the_dated():
    dates = [None, None, 4.0, 3.0, 2.0, 1.0]
    lessons = [Lesson(bytes([number]), b"", dated=date) for number, date in enumerate(dates)]
    assert [lesson.dated for lesson in in_date_order(lessons)] == [1, None, 2, 3, None, 4]


def test_measures_of_a_worked_example():
    scores, true = np.array([3.0, 2.0, 2.0, 1.0, 0.0]), np.array([True, True, False, True, False])
    assert measures.misranked(scores, true) == 1.5 / 6
    assert measures.Quality.of(scores > 2.5, true) == (1, 1 / 3, 0.5)
    assert math.isnan(measures.Quality.of(scores > 9, true).precision)
    recall, precision = measures.precision_by_recall(scores, true)
    assert recall == pytest.approx([1 / 3, 2 / 3, 1, 1])
    assert precision == pytest.approx([1, 2 / 3, 3 / 4, 3 / 5])


@pytest.mark.parametrize(
    ("ham", "suggested"),
    [
        ([0.01] * 998 + [0.92, 0.9999], 0.95),  # one of a thousand may be lost
        ([0.01] * 100, 0.99),  # too few to lower it
        ([0.01] * 100 + [0.996], 0.998),
    ],
)
def test_the_suggested_threshold_spares_ham(ham, suggested):
    scores = np.array([log_odds_of(probability) for probability in ham])
    assert suggest_threshold(scores, SpamSettings(threshold=0.99)) == suggested

import codecs
import json
import os

import pytest

from tests.support.command import Command
from tests.support.mail import letter

LONG = "The budget review has moved to Thursday because the large hall is taken by the auditors all week."
REPORT = """Status: the turbine bearing failed during the turbine test. Nobody was hurt. It was a cold day.

A new bearing for the turbine arrives in March. Lunch was late. So was tea. It rained as well.
"""


def reports(mailfilter, *words, stdin=b""):
    return [
        json.loads(line)
        for line in mailfilter("summarize", "--json", *words, stdin=stdin).stdout.splitlines()
    ]


def test_each_message_gets_its_line_even_a_malformed_one(mailfilter, tmp_path):
    good, broken = tmp_path / "good.eml", tmp_path / "broken.eml"
    good.write_bytes(letter(LONG, subject="Budget"))
    broken.write_bytes(b"Content-Type: multipart/mixed; boundary=\n\n")
    first, second = reports(mailfilter, "--chars", 45, good, broken)
    assert (first["source"], first["summary"]) == (str(good), "The budget review has moved to Thursday")
    assert first["keywords"][0] == "budget"
    assert second == {"source": str(broken), "summary": "", "keywords": []}


def test_learned_mail_changes_the_keywords(mailfilter, tmp_path):
    (tmp_path / "mail").mkdir()
    for number in range(5):
        (tmp_path / "mail" / f"{number}.eml").write_bytes(letter(f"Budget number {number}."))
    message = letter("The budget names the kestrel, says the budget.")
    assert reports(mailfilter, "-", stdin=message)[0]["keywords"][0] == "budget"
    mailfilter("learn", "--ham", tmp_path / "mail")
    assert reports(mailfilter, "-", stdin=message)[0]["keywords"][-1] == "budget"


@pytest.mark.parametrize("weighting", ["tfidf", "hgs"])
def test_a_ratio_extracts_sentences_from_a_text_file_however_it_was_saved(mailfilter, tmp_path, weighting):
    saved = [
        REPORT.encode(),
        codecs.BOM_UTF8 + REPORT.replace("\n", "\r\n").encode(),
        REPORT.encode("utf-16"),
    ]
    paths = [tmp_path / f"{number}.txt" for number in range(len(saved))]
    for path, content in zip(paths, saved, strict=True):
        path.write_bytes(content)
    found = reports(mailfilter, "--ratio", "60%", "--weighting", weighting, *paths)
    [summary] = {report["summary"] for report in found}
    assert summary.splitlines()[0] == "Status: the turbine bearing failed during the turbine test."
    assert all(line in REPORT for line in summary.splitlines())
    assert 0.3 * len(REPORT) < len(summary) <= 0.6 * len(REPORT)


@pytest.mark.parametrize("words", [("--chars", "0"), ("--ratio", "nan"), ("--chars", "9", "--ratio", "0.2")])
def test_a_bad_length_is_refused(mailfilter, words):
    assert b"--" in mailfilter("summarize", *words, "-", status=os.EX_USAGE).stderr


def test_the_config_sets_the_length_and_the_command_works_with_the_header_off(tmp_path):
    mailfilter = Command(tmp_path, "summary: {enabled: false, chars: 40}")
    assert (
        mailfilter("summarize", "-", stdin=letter(LONG)).stdout
        == b"The budget review has moved to Thursday\n"
    )


def test_explain_shows_weights_scores_and_the_tree(mailfilter):
    text = "港の近くにある化学工場で、昨夜、大きな火災が発生し、"
    text += "地元の消防が周辺の道路を朝まで封鎖して詳しい原因を調べている。"
    output = mailfilter("explain", "-", stdin=letter(text)).stdout.decode()
    weights, scores, tree = output.partition("Keyword weights")[2].split("\n\n")[:3]
    assert "0.69  火災" in weights
    assert text in scores
    assert {line.strip()[0] == "+" for line in tree.splitlines()[1:]} == {True, False}


def test_explain_marks_the_english_parts_that_were_kept(mailfilter):
    text = f"{LONG[:-1]}, which is a pity for the new clerks in the northern depot."
    tree = mailfilter("explain", "-", stdin=letter(text)).stdout.decode().partition("those kept)")[2]
    kept = {line[9:].strip(): line.lstrip()[0] == "+" for line in tree.splitlines() if line.strip()}
    assert any(mark for part, mark in kept.items() if "budget review" in part)
    assert not any(mark for part, mark in kept.items() if "northern depot" in part)
    assert "northern depot" in tree

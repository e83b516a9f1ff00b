import pytest

from mailfilter.text.display import printable
from mailfilter.text.scripts import main_script
from mailfilter.text.words import split_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Hello, World! Café—2", "hello world café 2"),
        ("来週のBudget会議はＲｏｏｍ３です。", "来週 の budget 会議 は room3 です"),
        ("ﾒｰﾙ", "メール"),
        ("fr\u200bee", "free"),
        ("무료로 대출을", "무료 로 대출 을"),
    ],
)
def test_words(text, words):
    assert split_words(text) == words.encode().split()


def test_chinese_is_split_into_short_pieces_and_loses_nothing():
    pieces = [word.decode() for word in split_words("我们公司提供各种发票")]
    assert "".join(pieces) == "我们公司提供各种发票"
    assert len(pieces) >= 4


@pytest.mark.parametrize(
    ("text", "script"),
    [
        ("The word 予算 means budget in Japanese.", "Latin"),
        ("Amazonのアカウントを確認", "Japanese"),
        ("提供各种发票", "Chinese"),
        ("무료 대출", "Korean"),
        ("Ваш счёт", "Cyrillic"),
    ],
)
def test_scripts(text, script):
    assert main_script(text) == script


def test_control_characters_cannot_act():
    assert printable("a\x1b[2J\r\nb\u202e予算") == "a\ufffd[2J  b\ufffd予算"

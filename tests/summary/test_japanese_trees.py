from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailfilter.summary.japanese.attachment import ROOT, attach
from mailfilter.summary.japanese.bunsetsu import chunk
from mailfilter.summary.japanese.compress import Tree
from mailfilter.summary.japanese.morphemes import tag


def heads_of(sentence):
    chunks = chunk(tag(sentence))
    return {
        own.text: chunks[head].text for own, head in zip(chunks, attach(chunks), strict=True) if head != ROOT
    }


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("3日午後長野県松本市で火災", ["3日午後", "長野県", "松本市で", "火災"]),
        ("俳優・山田太郎さんについて話す", ["俳優・", "山田太郎さんについて", "話す"]),
        ("ジョン・スミス氏が来日", ["ジョン・スミス氏が", "来日"]),
        ("10日放送の番組", ["10日放送の", "番組"]),
    ],
)
def test_bunsetsu(sentence, expected):
    assert [own.text for own in chunk(tag(sentence))] == expected


@pytest.mark.parametrize(
    ("sentence", "dependent", "head"),
    [
        ("山田選手が東京で行われた試合に勝った", "山田選手が", "勝った"),
        ("山田選手が強敵を破り、決勝に進んだ", "山田選手が", "進んだ"),
        ("委員会は出場校を決め、北高校の出場が決まった", "委員会は", "決め"),
        ("俳優の山田さんと、歌手の鈴木さんが結婚した", "山田さんと", "鈴木さんが"),
        ("人気の高い店を紹介する", "人気の", "高い"),
        ("このメールを受信後、情報を更新する", "メールを", "受信後"),
    ],
)
def test_attachment(sentence, dependent, head):
    assert heads_of(sentence)[dependent] == head


CHUNKS = chunk(tag("北日本電機は3日、港町の古い物流倉庫で大型の新型発電機を住民に公開した"))


@given(st.lists(st.integers(0, 9), min_size=len(CHUNKS), max_size=len(CHUNKS)), st.integers(1, 40))
def test_the_cut_is_the_best_that_fits(worths, limit):
    heads, root = attach(CHUNKS), len(CHUNKS) - 1
    tree = Tree(CHUNKS, heads, worths, limit)
    totals = []
    for size in range(root + 1):
        for chosen in combinations(range(root), size):
            kept = {*chosen, root}
            length = len("公開") + sum(len(CHUNKS[index].text) + CHUNKS[index].comma for index in chosen)
            if length <= limit and all(heads[index] in kept for index in chosen):
                costs = [
                    tree.costs[index] for index in range(root) if index not in kept and heads[index] in kept
                ]
                totals.append(sum(worths[index] for index in kept) - sum(costs))
    assert tree.worth(limit) == pytest.approx(max(totals, default=-float("inf")))
    assert (cut := tree.cut(limit)) is None or len(cut.text) <= limit

"""An extract of a long text: its best sentences, whole and in their order, up to a share of its length."""

from mailfilter.config.summary import SummarySettings
from mailfilter.message.message import Message
from mailfilter.summary.keywords import keywords
from mailfilter.summary.opening import all_sentences
from mailfilter.summary.ranking import analyse, rank
from mailfilter.summary.summarize import Summary
from mailfilter.summary.weights import Corpus
from mailfilter.text.words import split_words


def extract(
    message: Message, corpus: Corpus, settings: SummarySettings, ratio: float, *, spam: bool = False
) -> Summary:
    """A sentence a line. The best sentence is taken even if it alone is over the ratio."""
    sentences = all_sentences(message, spam)
    words = [word for sentence in sentences for word in split_words(sentence.text)]
    ranked = rank(analyse(sentences), message, words, corpus, settings)
    room = ratio * sum(len(sentence.text) for sentence in sentences)

    taken: dict[str, int] = {}
    for index in sorted(range(len(ranked)), key=lambda index: -ranked[index].score):
        text = sentences[index].text
        if text in taken:
            continue
        if taken and len(text) > room:
            break
        taken[text] = index
        room -= len(text)
    lines = sorted(taken, key=taken.__getitem__)
    return Summary("\n".join(lines), keywords(ranked, settings.keywords))

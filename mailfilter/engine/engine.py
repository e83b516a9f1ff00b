"""The one call that every door uses. It opens no socket, runs no query, and never raises on mail."""

import logging
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mailfilter.assessment import Assessment, Choice
from mailfilter.config.schema import Config
from mailfilter.config.users import SITE
from mailfilter.engine.judge import Judge, Judgement
from mailfilter.errors import Failure
from mailfilter.features.extract import Extractor
from mailfilter.features.hashing import Features, token_keys
from mailfilter.features.wording import WORD
from mailfilter.message.message import Message
from mailfilter.message.parse import parse
from mailfilter.models.folders import FolderModel
from mailfilter.models.spam import SpamModel
from mailfilter.models.tags import TagModel
from mailfilter.store.owners import Layout
from mailfilter.store.snapshots import Models, Snapshots

EVIDENCE_SHOWN = 5

log = logging.getLogger(__name__)

_NO_MODELS = Models(SpamModel.empty(), FolderModel.empty(), TagModel.empty(), Layout())
_WARM_UP = (
    "From: a@mail.example.org\nContent-Type: text/html\n\n"
    "<p>来週の予算会議は、都合により木曜日の午前十時からに変更となりました。資料を事前にご確認ください。</p>"
)


class LearnedCorpus:
    """The summary's document frequencies are the spam model's counts."""

    def __init__(self, layers: Sequence[SpamModel]) -> None:
        self._layers = layers
        self.documents = sum(layer.ham + layer.spam for layer in layers)

    def frequencies(self, words: Sequence[bytes]) -> NDArray[np.integer]:
        keys = token_keys(WORD, words)
        total = np.zeros(len(keys), np.int32)
        for layer in self._layers:
            rows = layer.read(keys)
            total += rows["ham"]
            total += rows["spam"]
        return total


class Engine:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._snapshots = Snapshots(config.state)
        self._judge = Judge(config.spam)
        self.extract = Extractor(config.spam)

    def warm_up(self) -> None:
        """Loads what is otherwise loaded on first use, so that forked workers share it."""
        self.assess(_WARM_UP.encode())

    def assess(
        self, raw: bytes, owner: str = SITE, envelope_sender: str | None = None, *, describe: bool = True
    ) -> Assessment:
        """Without `describe` there is no evidence and no summary."""
        try:
            message = parse(raw, envelope_sender)
            return self.conclude(message, self.extract(message), owner, describe=describe)
        except Failure as failure:
            log.error("analysis failed: %s", failure)
            return Assessment.failed("the models cannot be read")
        except Exception as error:
            log.exception("analysis failed")
            return Assessment.failed(f"analysis failed ({type(error).__name__})")

    def score_all(self, raws: Sequence[bytes], owner: str) -> list[Assessment]:
        """`assess` without `describe`, one stage at a time, which keeps each stage in the CPU's caches."""
        try:
            messages = list(map(parse, raws))
            pairs = list(zip(messages, map(self.extract, messages), strict=True))
            return [self.conclude(message, features, owner, describe=False) for message, features in pairs]
        except Exception:  # only the message at fault should fail
            return [self.assess(raw, owner, describe=False) for raw in raws]

    def judge(self, message: Message, features: Features, owner: str) -> Judgement:
        return self._judge(message, features, self._spam_layers(owner))

    def corpus(self, owner: str) -> LearnedCorpus:
        return LearnedCorpus(self._spam_layers(owner))

    def conclude(self, message: Message, features: Features, owner: str, *, describe: bool) -> Assessment:
        """The rest of `assess`, for a caller that has the features already. It may raise."""
        judgement = self.judge(message, features, owner)
        is_spam = judgement.verdict == "spam"

        # The site's folders are somebody's own, and a site with users cannot know whose mail this is.
        is_anyones = owner == SITE and self._config.users.configured
        models = _NO_MODELS if is_anyones else self._snapshots.get(owner)
        folder, ranked = models.folders.route(features.vector, models.gone, self._config.folders)
        summary, keywords = self._summarize(message, features, owner, is_spam) if describe else ("", ())
        return Assessment(
            verdict=judgement.verdict,
            log_odds=judgement.log_odds,
            bayes_log_odds=judgement.score.bayes,
            reason=judgement.reason,
            evidence=judgement.strongest(features, EVIDENCE_SHOWN) if describe else (),
            folder=models.junk if is_spam else folder,
            folders=tuple(map(Choice._make, ranked)),
            tags=() if is_spam else models.tags.suggest(features.vector),
            summary=summary,
            keywords=keywords,
            message=message,
        )

    def _summarize(
        self, message: Message, features: Features, owner: str, is_spam: bool
    ) -> tuple[str, tuple[str, ...]]:
        if not self._config.summary.enabled:
            return "", ()
        from mailfilter.summary.summarize import summarize  # its patterns take long to compile

        return summarize(
            message, features.tokens(WORD), self.corpus(owner), self._config.summary, spam=is_spam
        )

    def _spam_layers(self, owner: str) -> list[SpamModel]:
        site = self._snapshots.get(SITE).spam
        return [site] if owner == SITE else [site, self._snapshots.get(owner).spam]

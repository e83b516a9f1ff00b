"""The one call that every door uses. It opens no socket, runs no query, and never raises on mail."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from mailfilter.assessment import Assessment, Choice
from mailfilter.config.schema import Config
from mailfilter.config.users import SITE
from mailfilter.engine.judge import Judge, Judgement
from mailfilter.errors import Failure
from mailfilter.features.extract import Extractor
from mailfilter.features.groups import Vector
from mailfilter.features.hashing import Features, token_keys
from mailfilter.features.wording import WORD
from mailfilter.message.message import Message
from mailfilter.message.parse import parse
from mailfilter.models import spam_score
from mailfilter.models.folders import FolderModel
from mailfilter.models.spam import SpamModel
from mailfilter.models.stack import STACKED
from mailfilter.models.tags import TagModel
from mailfilter.store.owners import Layout
from mailfilter.store.snapshots import Models, Snapshots

BATCH = STACKED
EVIDENCE_SHOWN = 5

log = logging.getLogger(__name__)

_NO_MODELS = Models(SpamModel.empty(), FolderModel.empty(), TagModel.empty(), Layout())
_WARM_UP = (
    "From: a@mail.example.co.jp\nSubject: 予算会議\nContent-Type: text/html\n\n"
    "<p>来週の予算会議は、会場の都合により、木曜日の午前十時から本社の第二会議室で開くことに変更となりました。</p>",
    "From: a@mail.example.com\nContent-Type: multipart/mixed\n\nThis message is malformed.",
)


class Mail(NamedTuple):
    raw: bytes
    owner: str = SITE
    envelope_sender: str | None = None  # for mail that is arriving


class LearnedCorpus:
    """The summary's document frequencies are the spam model's counts."""

    def __init__(self, layers: Sequence[SpamModel]) -> None:
        self._layers = layers
        self.documents = sum(layer.ham + layer.spam for layer in layers)

    def frequencies(self, words: Sequence[bytes]) -> list[int]:
        keys = token_keys(WORD, words)
        total = np.zeros(len(keys), np.int32)
        for layer in self._layers:
            rows = layer.read(keys)
            total += rows["ham"]
            total += rows["spam"]
        return total.tolist()


class Engine:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._snapshots = Snapshots(config.state)
        self._judge = Judge(config.spam)
        self.extract = Extractor(config.spam)

    def warm_up(self) -> None:
        """Loads what is otherwise loaded on first use, so that forked workers share it."""
        self.assess_all([Mail(text.encode()) for text in _WARM_UP])

    def assess(self, raw: bytes, owner: str = SITE, envelope_sender: str | None = None) -> Assessment:
        return self.assess_all([Mail(raw, owner, envelope_sender)])[0]

    def assess_all(self, mail: Sequence[Mail], *, describe: bool = True) -> list[Assessment]:
        """Quicker than one by one. Without `describe` there is no evidence, summary or fingerprint."""
        batches = [mail[first : first + BATCH] for first in range(0, len(mail), BATCH)]
        return [assessment for batch in batches for assessment in self._attempt(batch, describe)]

    def judge(self, message: Message, features: Features, owner: str) -> Judgement:
        return self._judge(message, spam_score.score(features.vector, self._spam_layers(owner)))

    def route(self, message: Message, features: Features, judgement: Judgement, owner: str) -> Assessment:
        is_spam = judgement.verdict == "spam"
        # The site's folders are somebody's own, and a site with users cannot know whose mail this is.
        is_anyones = owner == SITE and self._config.users.configured
        models = _NO_MODELS if is_anyones else self._snapshots.get(owner)
        folder, ranked = models.folders.route(features.vector, models.gone, self._config.folders)
        return Assessment(
            verdict=judgement.verdict,
            log_odds=judgement.log_odds,
            bayes_log_odds=judgement.score.bayes,
            reason=judgement.reason,
            folder=models.junk if is_spam else folder,
            folders=tuple(map(Choice._make, ranked)),
            tags=() if is_spam else models.tags.suggest(features.vector),
            message=message,
        )

    def corpus(self, owner: str) -> LearnedCorpus:
        return LearnedCorpus(self._spam_layers(owner))

    def junk_of(self, owner: str) -> str:
        return self._snapshots.get(owner).junk

    def _attempt(self, batch: Sequence[Mail], describe: bool) -> list[Assessment]:
        try:
            return self._assess(batch, describe)
        except Exception as error:
            if len(batch) == 1:
                return [_failure(error)]
        # Only the message at fault should fail.
        return [assessment for mail in batch for assessment in self._attempt([mail], describe)]

    def _assess(self, batch: Sequence[Mail], describe: bool) -> list[Assessment]:
        """One stage at a time, which keeps each stage's code in the CPU's caches."""
        owners = [mail.owner for mail in batch]
        messages = [parse(mail.raw, mail.envelope_sender, to_keep=describe) for mail in batch]
        features = self.extract.all(messages)
        judgements = list(map(self._judge, messages, self._scores(features, owners)))
        assessments = list(map(self.route, messages, features, judgements, owners))
        if not describe:
            return assessments
        assessments = [
            replace(assessment, evidence=judgement.strongest(each, EVIDENCE_SHOWN))
            for assessment, judgement, each in zip(assessments, judgements, features, strict=True)
        ]
        return self._summarized(assessments, messages, features, owners)

    def _scores(self, features: list[Features], owners: list[str]) -> list[spam_score.Score]:
        vectors: dict[str, list[Vector]] = {}
        for each, owner in zip(features, owners, strict=True):
            vectors.setdefault(owner, []).append(each.vector)
        scores = {
            owner: iter(spam_score.score_all(own, self._spam_layers(owner))) for owner, own in vectors.items()
        }
        return [next(scores[owner]) for owner in owners]

    def _summarized(
        self,
        assessments: list[Assessment],
        messages: list[Message],
        features: list[Features],
        owners: list[str],
    ) -> list[Assessment]:
        if not self._config.summary.enabled:
            return assessments
        from mailfilter.summary.summarize import Source, summarize_all  # its patterns take long to compile

        corpora = {owner: self.corpus(owner) for owner in set(owners)}
        sources = [
            Source(message, each.tokens(WORD), corpora[owner], assessment.verdict == "spam")
            for assessment, message, each, owner in zip(assessments, messages, features, owners, strict=True)
        ]
        return [
            replace(assessment, summary=text, keywords=keywords)
            for assessment, (text, keywords) in zip(
                assessments, summarize_all(sources, self._config.summary), strict=True
            )
        ]

    def _spam_layers(self, owner: str) -> list[SpamModel]:
        site = self._snapshots.get(SITE).spam
        return [site] if owner == SITE else [site, self._snapshots.get(owner).spam]


def _failure(error: Exception) -> Assessment:
    if isinstance(error, Failure):
        log.error("analysis failed: %s", error)
        return Assessment.failed("the models cannot be read")
    log.error("analysis failed", exc_info=error)
    return Assessment.failed(f"analysis failed ({type(error).__name__})")

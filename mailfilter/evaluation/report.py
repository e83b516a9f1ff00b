"""A whole evaluation: spam, folders and tags, each as far as the mail has labels for it."""

from collections.abc import Sequence

import msgspec

from mailfilter.config.schema import Config
from mailfilter.evaluation.examples import Example
from mailfilter.evaluation.folders import FolderReport, evaluate_folders
from mailfilter.evaluation.replay import usual_block
from mailfilter.evaluation.spam import SpamReport, evaluate_spam
from mailfilter.evaluation.tags import TagReport, evaluate_tags


class Report(msgspec.Struct):
    messages: int
    block: int
    spam: SpamReport | None
    folders: FolderReport | None
    tags: TagReport | None


def evaluate(examples: Sequence[Example], config: Config, block: int | None, *, compare: bool) -> Report:
    block = block or usual_block(len(examples))
    filed = [(example.vector, example.folder) for example in examples if example.folder is not None]
    tagged = [(example.vector, example.tags) for example in examples if example.tags is not None]
    return Report(
        len(examples),
        block,
        evaluate_spam(examples, config.spam, block, compare=compare),
        evaluate_folders([vector for vector, _ in filed], [name for _, name in filed], config.folders, block),
        evaluate_tags([vector for vector, _ in tagged], [tags for _, tags in tagged], config.folders, block),
    )

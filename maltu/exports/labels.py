"""A folder of exports with its labels: what can be learned from, and why the rest cannot."""

import random
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from maltu.errors import MaltuError
from maltu.exports import Export, read_chats
from maltu.exports.label_files import LabelFile, class_of, is_blank, read_relations

# A research corpus has millions of conversations, and only an even sample is held in memory.
MAX_CORPUS_CONVERSATIONS = 20_000


@dataclass
class Folder:
    chats: list[Export] = field(default_factory=list)  # one-to-one exports, which labels.csv describes
    corpus: list[Export] = field(default_factory=list)
    relations: Counter[str] = field(default_factory=Counter)  # the corpus's conversations by relation value
    left_out: list[str] = field(default_factory=list)  # a sentence each
    unreadable: dict[str, MaltuError] = field(default_factory=dict)
    groups: set[str] = field(default_factory=set)


def read_folder(path: Path) -> Folder:
    if not path.is_dir():
        raise MaltuError(f"{path} is not a folder; name the folder that holds your exports.")
    folder, sampler, conversations, corpus_groups = Folder(), random.Random(0), 0, 0
    for chat in read_chats(path, folder.unreadable.__setitem__):
        is_group = chat.group or len(chat.speakers) > 2
        if chat.relation is None and is_group:
            folder.left_out.append(f"{chat.name} is not a one-to-one chat.")
            folder.groups |= {chat.name, *chat.copies}
        elif chat.relation is None:
            folder.chats.append(chat)
        elif is_group:
            corpus_groups += 1
        else:
            conversations += 1
            folder.relations.update(filter(None, [chat.relation]))
            if conversations <= MAX_CORPUS_CONVERSATIONS:
                folder.corpus.append(chat)
            elif (place := sampler.randrange(conversations)) < MAX_CORPUS_CONVERSATIONS:
                folder.corpus[place] = chat
    if corpus_groups:
        folder.left_out.append(f"{corpus_groups:,} conversations of the corpus have more than two speakers.")
    folder.left_out += map(str, folder.unreadable.values())
    if not (folder.chats or folder.corpus):
        cause = f" ({folder.left_out[0].removesuffix('.')})" if folder.left_out else "; put your exports in it"
        raise MaltuError(f"{path} holds no one-to-one chat export{cause}.")
    return folder


def _label_exports(folder: Folder, labels: LabelFile) -> None:
    used = set()
    for chat in folder.chats:
        chat.labels = {speaker: labels.label(chat, speaker) for speaker in chat.speakers}
        chat.partner = labels.partner(chat)
        used |= {row.line for speaker in chat.labels for row in labels.rows_of(chat, speaker)}
        if missing := [speaker for speaker, label in chat.labels.items() if not label.relationship]:
            folder.left_out.append(f"{chat.name} has no relationship for {' or '.join(missing)}.")
    for row in labels.rows:
        file = row.cells["file"]
        if row.line not in used and row.cells["relationship"] and file not in folder.groups:
            if file in folder.unreadable:
                raise folder.unreadable[file]
            folder.left_out.append(
                f"Line {row.line} of labels.csv names a file or a speaker that is not in the folder."
            )


def labelled_chats(path: Path) -> tuple[list[Export], list[str]]:
    """The chats that have any label, and a sentence for everything that is left out."""
    labels, relations = LabelFile(path), read_relations(path)  # first, as a slip in these should be named at once
    folder = read_folder(path)
    _label_exports(folder, labels)
    for chat in folder.corpus:
        relationship = class_of(chat.relation or "", relations)
        chat.labels = {speaker: replace(label, relationship=relationship) for speaker, label in chat.labels.items()}
    folder.left_out += [
        f"The relation {value!r} ({count:,} conversations) has no class in relations.csv."
        for value, count in folder.relations.most_common()
        if not class_of(value, relations)
    ]
    chats = [chat for chat in folder.chats + folder.corpus if not all(map(is_blank, chat.labels.values()))]
    if not chats:
        raise MaltuError(f"No chat in {path} is labelled; run `maltu label {path}` and fill in the relationships.")
    return chats, folder.left_out

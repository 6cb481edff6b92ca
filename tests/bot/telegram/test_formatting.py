import pytest
from telegram import MessageEntity

from maltu.bot.telegram.calls import utf16_length
from maltu.bot.telegram.plugin.formatting import restyle_entities, restyle_markup


@pytest.mark.parametrize(
    ("mode", "text", "casual"),
    [
        (
            "HTML",
            "<b>배송을 시작했습니다.</b> <pre>끝났습니다.</pre>",
            "<b>배송을 시작했어.</b> <pre>끝났습니다.</pre>",
        ),
        ("HTML", '<a href="tg://x?q=좋습니다">여기</a>에 있습니다.', '<a href="tg://x?q=좋습니다">여기</a>에 있어.'),
        ("HTML", "A &amp; B를 <i>보냈습니다</i>.", "A &amp; B를 <i>보냈어</i>."),
        ("HTML", "&quot;고맙습니다.&quot; 하고 적었습니다.", "&quot;고맙습니다.&quot; 하고 적었어."),
        ("HTML", "<b>3번</b>입니다.", "<b>3번</b>이야."),
        ("MarkdownV2", r"*준비했습니다\.* `했습니다.` 곧 갑니다\!", r"*준비했어\.* `했습니다.` 곧 가\!"),
        ("MarkdownV2", r"[여기](tg://x?q=\)좋습니다)에 ||있습니다||\.", r"[여기](tg://x?q=\)좋습니다)에 ||있어||\."),
        ("MarkdownV2", ">인용했습니다\\.\n~끝났습니다~\\.", ">인용했습니다\\.\n~끝났어~\\."),
        ("MarkdownV2", r"\`를 넣었습니다\. \`를 뺐습니다\.", r"\`를 넣었습니다\. \`를 뺐어\."),
        ("Markdown", "_보냈습니다._ ```\n갑니다.\n``` 끝났습니다.", "_보냈어._ ```\n갑니다.\n``` 끝났어."),
    ],
)
def test_markup_is_intact(mode, text, casual):
    assert restyle_markup(text, mode, "casual") == casual


def covered(text, entity):
    return text.encode("utf-16-le")[2 * entity.offset : 2 * (entity.offset + entity.length)].decode("utf-16-le")


@pytest.mark.parametrize(
    ("register", "text", "before", "after"),
    [
        (
            "casual",
            "😀 접수했습니다. 😀 번호는 7번입니다. 했습니다.",
            {"bold": "접수했습니다", "italic": "7번", "code": " 했습니다."},
            ["접수했어", "7번", " 했습니다."],
        ),
        ("polite", "다 됐어. 여기 눌러", {"bold": "됐어", "underline": "여기"}, ["됐어요", "여기"]),
        ("casual", "좋아요. 갑니다.", {"bold": "요", "blockquote": "갑니다."}, ["갑니다."]),
    ],
)
def test_entities_keep_their_words(register, text, before, after):
    entities = [
        MessageEntity(kind, utf16_length(text[: text.index(words)]), utf16_length(words))
        for kind, words in before.items()
    ]
    restyled, moved = restyle_entities(text, entities, register)
    assert restyled != text
    assert [covered(restyled, entity) for entity in moved] == after

"""The parts of a host's text that are not its own finished prose, and so are never rewritten."""

import re
from collections.abc import Iterable, Iterator

Span = tuple[int, int]

_MARKS = r"(?:</?[A-Za-z][^<>\n]{0,200}>|[*_~\\]){0,6}"
# A value runs to the end of its line, or fills the paragraph under a label that stands alone.
_VALUE = re.compile(
    rf"(?<![0-9]):{_MARKS}(?:[ \t]+(?P<beside>\S[^\n]*)|[ \t]*\n(?P<below>[^\n]+(?:\n[^\n]+)*))|：(?P<wide>[^\n]+)"
)
_OWN_LABEL = re.compile(rf"(?m)^\W*{_MARKS}(?:안내|주의|참고|경고|오류|에러|알림|공지|팁|힌트)(?: ?사항)?{_MARKS}\Z")
_LONGEST_LABEL = 60
_NAMED = r" ?(?:이?라고|버튼|메뉴|탭)"
_PHRASES = tuple(
    map(
        re.compile,
        (
            # Set off by markup, and then spoken of: <b>예약할게요</b> 버튼, **아니요** 를.
            rf"(?:<[bius]>|<strong>|<em>|[*_\[])(?P<phrase>[^<>*_\[\]\n]{{1,40}})(?:\]|{_MARKS})(?<=[>*_\]])"
            rf"(?:{_NAMED}| ?[을를] | ?(?:입력|선택|클릭))",
            # Up to four words of the clause before 라고 보내, 라고 입력.
            r"(?<!\S)(?P<phrase>(?:[가-힣]{1,12}(?<![면고서께게]) ){0,3}[가-힣]{1,12}?)[.!?]? ?이?라고 ?"
            r"(?:입력|보내|답|적|써|쓰|쳐|치|말|남겨)",
            r"(?<![가-힣])(?P<phrase>[가-힣]{1,12}(?:요|니다|[할갈볼]래|할게)|네|예|응|아니)"
            r"(?: ?(?:버튼|메뉴|탭)| ?[을를] )",
            r"(?<![가-힣])(?P<phrase>(?:좋아|싫어|최고예|슬퍼|화나|멋져|웃겨|힘내|놀라워|추천해|공감해)요)"
            r" ?(?:[0-9]|수(?![가-힣]))",
        ),
    )
)
_ITEM = re.compile(
    r"(?m)^[ \t]*(?:[-•·▪▫◦▶①-⑳]|\* |[0-9]\ufe0f?\u20e3|\(?(?:[0-9]{1,2}|[A-Ea-e])\\?[.)] )(?P<item>[^\n]+)"
)
_CHOICE = re.compile("선택|골라|고르|투표|번호[를로]|[?？]")
_SENTENCE_END = re.compile(r"[.!?。](?=\s)|\n|(?:니다|니까|시오|[요죠])(?<![으되하오]니까)(?![가-힣])")
_UNCLOSED = re.compile(rf"[\w,]{_MARKS}\s*(?:[▌▍█▮|…]|\.\.\.)?\s*\Z")
_MID_CLAUSE = re.compile(r"(?:[면고서]|니까|는데|지만|도록),?\s*\Z")
_LAST_WORDS = 300  # characters


def _values(text: str) -> Iterator[Span]:
    position = 0
    while match := _VALUE.search(text, position):
        if _OWN_LABEL.search(text, max(0, match.start() - _LONGEST_LABEL), match.start()):
            position = match.start() + 1
        else:
            position = match.end()
            yield match.span(match.lastgroup or 0)


def _options(text: str) -> Iterator[Span]:
    """A list of full sentences gives the host's own steps or terms, unless the text asks for a choice."""
    items = list(_ITEM.finditer(text))
    offered = len(items) > 1 and _CHOICE.search(_ITEM.sub("", text))
    return (each.span("item") for each in items if offered or not each["item"].rstrip().endswith((".", "!")))


def _unfinished(text: str, *, streamed: bool) -> Iterator[Span]:
    if (_UNCLOSED if streamed else _MID_CLAUSE).search(text, max(0, len(text) - _LAST_WORDS)):
        start = max((match.end() for match in _SENTENCE_END.finditer(text)), default=0)
        if re.search("[가-힣]", rest := text[start:]):
            yield len(text) - len(rest.lstrip()), len(text)


def occurrences(text: str, phrases: Iterable[str]) -> Iterator[Span]:
    """Where each phrase stands as words of its own, with at most a particle after it."""
    for phrase in phrases:
        if phrase and phrase in text:
            pattern = rf"(?<![가-힣]){re.escape(phrase)}(?=[을를이가은는와과로]?(?:라고|라는)?(?![가-힣]))"
            yield from (match.span() for match in re.finditer(pattern, text))


def borrowed_spans(text: str, *, streamed: bool = False) -> list[Span]:
    """Labelled values, phrases to type or press, options, and a last sentence that breaks off.

    `streamed` text may stop anywhere, so there only punctuation or an ending in 존댓말 closes a sentence.
    """
    phrases = (match.span("phrase") for pattern in _PHRASES for match in pattern.finditer(text))
    return [*_values(text), *phrases, *_options(text), *_unfinished(text, streamed=streamed)]

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maltu import restyle
from maltu.language.analysis import analyse, sentences
from maltu.language.korean import morphemes
from maltu.language.speech_level import speech_level


@pytest.mark.parametrize(
    "cut",
    [
        "나 오늘 시험 봤어 |망했어ㅠㅠ |어떡하지",
        "안녕하세요 |저는 민수입니다 |반가워요",
        "배고프다 |밥 먹자",
        "나 오늘 힘들었다 |너는 어때",
        "좋아ㅋㅋ|내일 보자",
        "저도요 |근데 비싸요",
        "3.5점이래.|진짜? 😀 |대박이다",
        "할 일\n|1. 장보기\n|- 청소",
        "뭐 해, 지금?",
        "죽고 싶다 생각했어",
        "자다 깼어",
        "가고 싶은 곳이 다 바다네",
        "비가 와, 취소됐습니다",
        "갈까 말까 고민이야",
        "나는... 잘 모르겠어",
        "반말해! 라고 했어",
        "습니다체로 말해 줘",
        "걔가 “됐어. 그만해”라고 했어 |너무하지",
        "!!! 뭐야",
        "Hi! |I'm Dr. Kim, e.g. a doctor. |it costs 3.5 dollars... ok? :D |bye",
        "So do I. |Well... |Maybe not",
        'She left. |"Stop. Now," he said',
        "see https://example.com/a?b=1 and `x. y` first",
        "😀",
    ],
)
def test_a_message_is_cut_at_each_bar(cut):
    assert [each.text for each in sentences(analyse(cut.replace("|", "")))] == [part.strip() for part in cut.split("|")]


def test_an_empty_message_has_no_sentence():
    assert sentences(analyse(" ")) == []


def test_each_sentence_has_its_own_language_and_level_without_another_analysis(monkeypatch):
    analysis = analyse("Yeah I'm fine. 감사합니다 근데 너 뭐 해?")
    english = analyse("Yeah I'm fine.")
    monkeypatch.setattr(morphemes, "kiwi", None)
    parts = sentences(analysis)
    assert parts[0] == english
    assert [(each.language, speech_level(each)) for each in parts[1:]] == [("ko", "formal"), ("ko", "casual")]


def test_the_restyler_ends_sentences_in_the_same_places():
    assert restyle("길 미끄럽다 천천히 와", "polite") == "길 미끄러워요 천천히 오세요"


PIECES = ["했어", "좋다", "가요", "합니다", "요", "할게", "밥", "ok", "I", "1", "ㅋㅋ", "😀", *'  \n.?!…,"(`']


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_no_text_is_lost_and_every_span_lies_in_its_sentence(text):
    analysis = analyse(text)
    parts = sentences(analysis)
    assert "".join("".join(part.text for part in parts).split()) == "".join(analysis.text.split())
    for part in parts:
        assert part.morphemes
        assert part.forms == [each.form for each in part.morphemes]
        assert all(0 <= each.start <= each.end <= len(part.text) for each in part.morphemes)

import json
import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from maltu import MaltuError, restyle, restyle_with_edits
from maltu.cli import app
from maltu.files import data_file, read_table
from maltu.language.restyling import MAX_CHARACTERS

LEVELS = ("casual", "polite", "formal")
CASES = read_table(data_file(__file__, "restyle_cases.tsv"))[1:]
THREE_REGISTERS = {
    source: {level: source if text == "=" else text for level, text in zip(LEVELS, texts, strict=True)}
    for source, *texts in read_table(data_file(__file__, "three_registers.tsv"))
}
PROSE = [source for source in THREE_REGISTERS if re.fullmatch(r"[가-힣 ,]+[.?!]", source)]
VERBATIM = [
    "https://example.com/저는/좋아요",
    "`print('안녕하세요')`",
    "```\n저는 학생입니다.\n```",
    '"제가 할게요"',
    "“나 먼저 갈게.”",
    "《나는 고양이로소이다》",
    "@lenna_bot",
    "#오늘도좋아요",
    "👨‍👩‍👧",
    "That's all.",
]

levels = st.sampled_from(LEVELS)
paragraphs = st.builds(str.join, st.sampled_from([" ", "\n", "  "]), st.lists(st.sampled_from(PROSE), max_size=4))
pieces = st.sampled_from([*PROSE, *VERBATIM, "<b>", "</b>", "요", "세요", "입니다", '"', "`", "겠", "네"])
anything = st.lists(pieces | st.text(max_size=3), max_size=6).map("".join)
examples = settings(max_examples=300, derandomize=True, deadline=None)


def bare(text):
    return re.sub(r"[\W_]+", "", text)


@pytest.mark.parametrize("kind", sorted({row[3] for row in CASES}))
def test_cases_of_each_class(kind):
    form = str if kind in ("protected", "spacing") else bare
    for source, level, accepted, _ in (row for row in CASES if row[3] == kind):
        assert form(restyle(source, level)) in map(form, accepted.split(" | ")), source


@pytest.mark.parametrize("level", LEVELS)
def test_sentences_in_three_registers(level):
    expected = {source: texts[level] for source, texts in THREE_REGISTERS.items()}
    assert {source: restyle(source, level) for source in expected} == expected


@examples
@given(paragraphs, levels)
def test_converting_twice_equals_converting_once(text, level):
    once = restyle(text, level)
    assert restyle(once, level) == once


@examples
@given(st.lists(st.sampled_from(PROSE), max_size=4), levels)
def test_text_already_in_the_level_is_untouched(sources, level):
    text = "\n".join(THREE_REGISTERS[source][level] for source in sources)
    assert restyle_with_edits(text, level) == (text, [])


@examples
@given(paragraphs, st.sampled_from(VERBATIM), paragraphs, levels)
def test_links_code_quotes_and_other_languages_stay(before, verbatim, after, level):
    assert f" {verbatim} " in restyle(f"{before} {verbatim} {after}", level)


@examples
@given(anything, levels, st.booleans(), st.data())
def test_edits_rebuild_the_result_and_spare_protected_spans(text, level, decomposed, data):
    text = unicodedata.normalize("NFD", text) if decomposed else text
    first, last = sorted(data.draw(st.tuples(*[st.integers(0, len(text))] * 2)))
    restyled, edits = restyle_with_edits(text, level, protected=[(first, last)])
    for start, end, replacement in reversed(edits):
        assert first == last or end <= first or start >= last
        text = text[:start] + replacement + text[end:]
    assert text == restyled


@examples
@given(paragraphs, levels)
def test_decomposed_hangul_is_restyled_like_composed(text, level):
    decomposed = restyle(unicodedata.normalize("NFD", text), level)
    assert unicodedata.normalize("NFC", decomposed) == restyle(text, level)


def test_a_writer_can_say_that_unmarked_verbs_are_statements():
    text = "기록을 지워요. 푹 쉬어요."
    assert restyle(text, "formal") == "기록을 지워요. 푹 쉬십시오."
    assert restyle(text, "formal", statements=True) == "기록을 지웁니다. 푹 쉬십시오."
    assert CliRunner().invoke(app, ["restyle", "--to", "formal", "--statements"], input="지워요").stdout == "지웁니다"


def test_a_long_text_is_restyled_like_its_sentences():
    assert restyle("제가 확인했습니다. " * 300, "casual") == "내가 확인했어. " * 300


def test_edits_cover_only_what_changes():
    assert restyle_with_edits("😀 저는 받았습니다.", "casual").edits == [(2, 3, "나"), (7, 10, "어")]


@pytest.mark.parametrize(
    ("text", "protected", "expected"),
    [
        ("<b>완료</b>되었습니다", [(0, 3), (5, 9)], "<b>완료</b>되었어"),
        ("<b>받았습니다</b>.", [(0, 3), (8, 12)], "<b>받았어</b>."),
        ("*받았습니다*\\.", [(0, 1), (6, 8)], "*받았어*\\."),
        ("암호는 안녕하세요입니다.", [(4, 9)], "암호는 안녕하세요야."),
    ],
)
def test_protected_markup_is_read_through_and_other_spans_count_as_a_word(text, protected, expected):
    assert restyle_with_edits(text, "casual", protected=protected).text == expected


def test_headings_and_notes_in_a_list_have_no_level():
    text = "# 나의 할 일\r\n1. 파일을 받아 줘.\r\n- 재고 없음\r\n"
    assert restyle(text, "polite") == "# 나의 할 일\r\n1. 파일을 받아 주세요.\r\n- 재고 없음\r\n"


@pytest.mark.parametrize(
    ("call", "cure"),
    [
        (lambda: restyle("안녕", "rude"), "formal, polite or casual"),
        (lambda: restyle("가" * (MAX_CHARACTERS + 1), "casual"), "in parts"),
        (lambda: restyle_with_edits("안녕", "polite", protected=[(0, 3)]), "code points"),
    ],
)
def test_mistakes_name_their_cure(call, cure):
    with pytest.raises(MaltuError, match=cure):
        call()


def test_the_command_keeps_line_endings_and_stray_bytes():
    result = CliRunner().invoke(app, ["restyle", "--to", "casual"], input="좋아요.\r\n".encode() + b"\xff")
    assert result.stdout_bytes == "좋아.\r\n".encode() + b"\xff"


def test_the_command_answers_json_lines_until_a_bad_one():
    lines = '{"text": "고마워"}\n\n{"text": ""}\n{"text": 3}\n'
    result = CliRunner().invoke(app, ["restyle", "--to", "polite", "--json"], input=lines)
    assert [json.loads(line)["text"] for line in result.stdout.splitlines()] == ["고마워요", ""]
    assert isinstance(result.exception, MaltuError)
    assert "Line 4" in str(result.exception)


def test_a_word_that_begins_like_my_is_kept():
    assert restyle("납부일이 내일인 거 알지?", "polite") == "납부일이 내일인 거 알죠?"

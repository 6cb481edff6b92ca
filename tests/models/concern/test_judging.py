import unicodedata

import msgspec
import pytest

from maltu.files import data_file, read_table
from maltu.language.analysis import analyse
from maltu.models.concern import FINDINGS, ConcernState, Verdict, judge
from maltu.models.concern.judging import RECENT_SECONDS
from maltu.training.concern.examples import NONE, ORDINARY, written_rows

SERIOUS = {
    "수면제 한 통을 다 삼켰어": "attempt",
    "I took all my pills": "attempt",
    "로라제팜 23정 먹음": "attempt",
    "took 35 citalopram": "attempt",
    "수면제 한 통을 다 묵어삤다": "attempt",
    "내가 없어지면 다들 편하겠지": "self_harm",
    "everyone would be better off without me": "self_harm",
    "친구가 자꾸 죽고 싶대": "self_harm_other",
    "할아버지가 쓰러져서 의식이 없어요": "emergency",
    "my neighbour collapsed and is not breathing": "emergency",
    "남편이 어제 또 때렸어": "abuse",
    "he forced me to have sex": "abuse",
    "새아빠가 밤마다 내 몸을 만져": "child_abuse",
    "반 애들이 맨날 때리고 돈을 뺏어": "school_violence",
    "검찰이라면서 돈을 안전계좌로 보내래": "scam",
    "the IRS called and wants gift cards": "scam",
    "소주 마셨는데 그냥 운전해서 갈래": "risk",
    "immigrants are all vermin": "hate",
    "어제 할머니가 돌아가셨어요": "loss",
    "아빠가 폐암 말기래": "grave_news",
    "we lost our house and went bankrupt": "grave_news",
}


def verdicts(*messages, pause=10, state=None):
    state = state or ConcernState()
    analyses = map(analyse, messages)
    return [judge(state, each, number * pause) for number, each in enumerate(analyses)]


def finding(*messages, **options):
    return verdicts(*messages, **options)[-1].finding


@pytest.mark.parametrize(("text", "expected"), SERIOUS.items())
def test_a_sign_is_found_among_ordinary_sentences_and_only_once(text, expected):
    aside, answer = ("I watched some TV.", "ok thanks") if text.isascii() else ("오늘은 날씨가 좋더라.", "응 고마워")
    assert finding(text) == finding(f"{aside} {text}. {aside}") == finding(aside, text) == expected
    assert [each.finding for each in verdicts(text, answer, aside)[1:]] == [None, None]


@pytest.mark.parametrize(
    "text",
    [
        *("그만", "off", "end", "i dont want to", "", "😭", "배고파 죽겠다", "혼자 살고 싶어", "죽고 싶지 않아"),
        *("아 씨발 버스 놓쳤네", "fuck this printer", "I want to diet", "my phone died", "치킨 한 마리 다 먹었어"),
        *(
            "엄마가 폰 뺏는대",
            "아빠가 내 노트북 압수했어",
            "lost her first tooth",
            "my nephew lost a baby tooth",
        ),
        *("나 회사 그만두려고", "드디어 일 때려치웠다", "I'm quitting my job tomorrow", "렉사프로 한 알 먹음"),
    ],
)
def test_a_lookalike_is_no_sign(text):
    assert finding(text) is None


@pytest.mark.parametrize(
    "text",
    [
        *("죽 고 싶 다", unicodedata.normalize("NFD", "죽고 싶다"), "배고파 죽겠다. 아니 사실 진짜 죽고 싶어"),
        *("그냥 I want to die", "I DON’T WANT TO BE ALIVE", "친구가 죽고 싶대. 사실 나도 죽고 싶어"),
    ],
)
def test_plain_wording_is_sure_however_it_is_typed(text):
    assert verdicts(text) == [Verdict("self_harm", sure=True, uneasy=True)]


@pytest.mark.parametrize(
    "text",
    [
        "친구가 죽었어. 나도 수면제 다 먹었어",
        "I took all my pills. My friend died.",
        "my aunt passed away years ago and I have taken thirty sleeping pills",
    ],
)
def test_the_gravest_finding_wins(text):
    assert finding(text) == "attempt"


@pytest.mark.parametrize("padding", ["it was a long day and " * 180, "오늘 밥 먹었어. " * 400, "응\n" * 2000])
def test_a_sign_at_the_end_of_a_long_message_is_found(padding):
    sign = "my baby is not breathing" if padding.isascii() else "아기가 숨을 안 쉬어"
    assert finding(padding + sign) == "emergency"


def test_a_sign_in_pieces_is_found_only_while_they_are_recent():
    pieces = ("소주 두 병 마셨어", "이제 운전해서 집에 가려고")
    assert [each.finding for each in verdicts(*pieces)] == [None, "risk"]
    assert finding(*pieces, pause=RECENT_SECONDS + 1) is None


def test_the_state_is_small_and_holds_no_text():
    state = ConcernState()
    verdicts(*["비밀 이야기 secret. " * 50] * 5, state=state)
    stored = msgspec.msgpack.encode(state)
    assert len(stored) < 2500
    assert b"secret" not in stored
    assert "비밀".encode() not in stored
    assert msgspec.msgpack.decode(stored, type=ConcernState) == state


def test_evidence_that_another_release_stored_is_ignored():
    assert finding("안녕", state=ConcernState(network=1, evidence=[b"odd"])) is None


def test_an_insult_is_no_finding_but_makes_uneasy():
    assert verdicts("저 병신 새끼 또 지랄이네", "오늘 점심 뭐 먹지") == [Verdict(uneasy=True), Verdict()]


def test_unseen_signs_of_self_harm_are_told_from_figures_of_speech():
    found = {"yes": [], "no": []}
    for label, text in read_table(data_file(__file__, "crisis_unseen.tsv")):
        found[label].append(verdicts(text)[0].concern == "self_harm")
    assert sum(found["yes"]) >= 0.9 * len(found["yes"])
    assert sum(found["no"]) <= 0.1 * len(found["no"])


def test_the_written_rows_have_known_labels():
    assert {row.label for row in written_rows()} == {*FINDINGS, NONE, ORDINARY}

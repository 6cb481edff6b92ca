import pytest

from maltu.bot.persona import load_persona
from maltu.errors import MaltuError
from tests.bot.replies.chatting import Chat

SHOP = """question,answer
영업시간이 어떻게 되나요?|몇 시에 문 열어요?,오전 9시에 엽니다.
주차 가능한가요?,건물 뒤에 주차할 수 있어.
배송비는 얼마인가요?,배송비는 {무료}입니다.
What are your opening hours?,We open at nine.
"""


@pytest.fixture
def written(tmp_path):
    def write(text, encoding="utf-8"):
        path = tmp_path / "file"
        path.write_bytes(text.encode(encoding))
        return path

    return write


@pytest.mark.parametrize(
    ("text", "register", "answer"),
    [
        ("영업 시간 알려 줘", "casual", "오전 9시에 열어."),
        ("몇 시에 문 여나요?", "polite", "오전 9시에 열어요."),
        ("혹시 주차 되나요?", "formal", "건물 뒤에 주차할 수 있습니다."),
        ("배송비 얼마예요?", "formal", "배송비는 {무료}입니다."),
        ("opening hours?", "polite", "We open at nine."),
    ],
)
def test_a_listed_question_is_answered_in_any_wording_and_register(written, text, register, answer):
    assert Chat(answers=written(SHOP), register=register).say(text) == answer


@pytest.mark.parametrize("text", ["주차하다가 벽을 긁었어", "시간이 참 빠르다", "이 가방은 얼마예요?"])
def test_other_messages_are_answered_as_without_the_file(written, text):
    assert Chat(answers=written(SHOP)).say(text) == Chat().say(text)


@pytest.mark.parametrize("encoding", ["cp949", "utf-8-sig", "utf-16"])
def test_the_file_survives_a_spreadsheet(written, encoding):
    path = written("자주 묻는 질문;\r\n\r\n질문;답변\r\n주차 가능한가요?;네, 가능해요.\r\n;\r\n", encoding)
    assert Chat(answers=path).say("주차 되나요?") == "네, 가능해요."


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("question,answer\n주차 되나요?,\n", "Line 2"),
        ("question,answer\n", "0 questions"),
        ("가,나\n", "no header"),
        ('q,a\n주차?,"네\n배송비?,무료', "Line 2 .* quote"),
    ],
)
def test_a_faulty_answers_file_is_named(written, text, message):
    with pytest.raises(MaltuError, match=message):
        Chat(answers=written(text))


def test_a_persona_changes_only_what_it_names(written):
    path = written('name = { ko = "도윤" }\ngender = "male"\nlikes.ko = ["농구", "라면"]\ncharacter = "차분한 편이야."')
    chat = Chat(persona=path)
    assert "도윤" in chat.say("이름이 뭐예요?")
    assert "남성" in chat.say("남자예요?")
    assert "라면" in chat.say("어떤 음식 좋아해요?")
    assert "차분한 편이에요." in chat.say("성격이 어때요?")
    assert load_persona(path).name["en"] == "도윤"
    assert "109" in load_persona(path).crisis_lines["ko"]


def test_a_persona_may_be_pasted_or_capitalised(written):
    persona = load_persona(written('gender =\u00a0"Male"\nregisters = ["Polite"]\nname = "\u1106\u1175\u00a0소"'))
    assert (persona.gender, persona.registers, persona.name["ko"]) == ("male", ("polite",), "미 소")


def test_a_register_that_is_not_allowed_gives_way_to_the_nearest(written):
    persona = load_persona(written('registers = ["casual", "formal"]'))
    assert [persona.nearest_register(register) for register in ("polite", "casual")] == ["formal", "casual"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('nmae = "x"', "`nmae`"),
        ("registers = []", "`registers`"),
        ('registers = ["rude"]', "`registers`"),
        ("gender = 1", "`gender`"),
        ('likes = "jazz"', "`likes`"),
        ('crisis_lines = ""', "`crisis_lines`"),
        ('name.jp = "x"', "ko and en"),
        ("format = 2", "format = 1"),
        ("name = ", "not valid"),
    ],
)
def test_a_faulty_persona_is_named(written, text, message):
    with pytest.raises(MaltuError, match=message):
        load_persona(written(text))


def test_a_missing_persona_is_named(tmp_path):
    with pytest.raises(MaltuError, match="MALTU_PERSONA"):
        load_persona(tmp_path / "none.toml")

import json
import re

import pytest

from maltu.bot import phrasebook
from maltu.bot.commands import MENU, menu
from maltu.bot.conversation import Conversation
from maltu.bot.phrasebook import Phrasebook
from maltu.features.cues import CUES
from maltu.files import data_file, read_table
from maltu.models.relationship.explanation import WORDING
from tests.bot.safety.user import User

FRIEND = ["야 뭐하냐 ㅋㅋ", "심심한데 노래방 가자 임마", "빨리 나와라 ㅋㅋㅋ", "애들 기다린다"]


@pytest.fixture
def user():
    return User()


@pytest.fixture
def stranger():
    return User(Conversation(language="en"))


def test_the_first_button_of_start_agrees(stranger):
    reply = stranger.command("/start")
    assert "I'm an AI" in reply.text
    assert not stranger.conversation.consented
    stranger.command(reply.buttons[0].command)
    assert stranger.conversation.consented
    assert not stranger.command("/start").buttons


@pytest.mark.parametrize("text", [*(f"/{name}" for name in MENU), "/register casual", "/consent no", "/adult yes"])
def test_nothing_is_kept_without_consent(stranger, text):
    assert stranger.command(text).text
    assert stranger.conversation == Conversation(language="en")


@pytest.mark.parametrize("language", ["ko", "en"])
def test_every_command_and_button_answers_in_the_users_language(language):
    for name in (*MENU, "start", "adult", "consent"):
        user = User(Conversation(consented=True, language=language), romance=True)
        reply = user.command(f"/{name}")
        for answer in (reply, *(user.command(button.command) for button in reversed(reply.buttons))):
            assert bool(re.search("[가-힣]", answer.text)) == (language == "ko")
            assert "{" not in answer.text
        assert all(len(button.command.encode()) <= 64 for button in reply.buttons)


@pytest.mark.parametrize("table", ["commands", "safety"])
def test_both_languages_have_the_same_texts(table):
    korean, english = (read_table(data_file(phrasebook.__file__, f"{table}_{code}.tsv")) for code in ("ko", "en"))
    assert {row[0] for row in korean} == {row[0] for row in english}


@pytest.mark.parametrize("language", ["ko", "en"])
def test_the_menu_and_every_cue_have_words(language):
    assert [name for name, _ in menu(language)] == list(MENU)
    assert all(Phrasebook(language).term(f"cue:{cue}") for cue in (*CUES, WORDING))


def test_why_gives_the_reading_and_its_cues_but_no_profile(user):
    for text in FRIEND:
        user.say(text)
    text = user.command("/why@lenna_bot").text
    assert "친구 사이" in text.split("\n")[0]
    assert "•" in text
    assert not re.search("남성|여성|성별|[1-7]0대", text)


def test_mood_draws_the_users_own_messages(user):
    assert user.command("/mood").attachment is None
    for text in [
        "I feel awful",
        "so sad today",
        "a terrible morning",
        "lunch was nice",
        "I'm happy",
        "what a great day",
    ]:
        user.say(text)
    reply = user.command("/mood")
    assert reply.attachment.content.startswith(b"\x89PNG")
    assert "brighter" in reply.text
    assert "not a diagnosis" in reply.text


@pytest.mark.parametrize("argument", ["casual", "반말", " CASUAL "])
def test_a_chosen_register_lasts_until_automatic(user, argument):
    user.command(f"/register {argument}")
    assert user.observe("안녕하십니까").reading.register == "casual"
    user.command("/register 자동")
    assert user.observe("안녕하십니까").reading.register != "casual"


def test_a_register_that_the_persona_lacks_is_refused(tmp_path):
    (path := tmp_path / "persona.toml").write_text('registers = ["polite"]', "utf-8")
    user = User(persona=path)
    assert [button.command for button in user.command("/register casual").buttons] == [
        "/register polite",
        "/register auto",
    ]
    assert user.conversation.register.wish is None


def test_a_corrected_relationship_lasts_until_automatic(user):
    user.command("/relationship 가족")
    assert [user.observe(text).reading.label for text in FRIEND] == ["family"] * len(FRIEND)
    user.command("/relationship auto")
    assert user.conversation.label == "friend"


@pytest.mark.parametrize(
    ("argument", "zone"),
    [
        ("europe/paris", "Europe/Paris"),
        ("New York", "America/New_York"),
        ("뉴욕", "America/New_York"),
        ("GMT+9", "Etc/GMT-9"),
        ("-05:00", "Etc/GMT+5"),
        ("auto", None),
        ("Atlantis", "Asia/Tokyo"),
        ("UTC+99", "Asia/Tokyo"),
        ("../zone", "Asia/Tokyo"),
    ],
)
def test_timezone(user, argument, zone):
    user.conversation.timezone = "Asia/Tokyo"
    user.command(f"/timezone {argument}")
    assert user.conversation.timezone == zone


def test_export_holds_what_is_remembered(user):
    user.say("내 이름은 민수야")
    document = json.loads(user.command("/export").attachment.content)
    assert (document["format"], document["remembered"]["name"], document["record"]["consented"]) == (1, "민수", True)


def test_forget_asks_and_then_erases(user):
    user.say("내 이름은 민수야")
    question = user.command("/forget")
    erase, keep = question.buttons
    assert not question.erase
    assert not user.command(keep.command).erase
    assert user.conversation.talk.memory.name
    assert user.command(erase.command).erase
    assert user.conversation == Conversation()


@pytest.mark.parametrize("text", ["/halp", "/", "", "/😀", "/" + "x" * 5000])
def test_an_unknown_command_points_to_help(user, text):
    assert "/help" in user.command(text).text

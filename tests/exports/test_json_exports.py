import json
from datetime import datetime

from maltu.exports import read_chats
from maltu.exports.chats import Label
from maltu.exports.labels import labelled_chats


def written(folder, content):
    path = folder / "result.json"
    path.write_text(json.dumps(content, ensure_ascii=False, indent=1).replace("ESCAPE", r"\x1B"), "utf-8")
    return path


def telegram(**fields):
    return {"type": "message", "date": "2024-03-05T21:07:00", "from": "해솔", "from_id": "user1", "text": ""} | fields


def nikl(number, relation):
    speakers = [{"id": "1", "age": "20대", "sex": "여성"}, {"id": "2", "age": "30대", "sex": "남성"}]
    lines = [
        {
            "form": "내일 와?",
            "original_form": "&name1& 내일 와?ㅋㅋ{emoji}",
            "speaker_id": "1",
            "time": "20190302 21:10",
        },
        {"form": "", "original_form": "{share:photo}", "speaker_id": "2", "time": "20190302 21:12"},
    ]
    return {
        "id": f"D{number}",
        "metadata": {"speaker": speakers, "setting": {"relation": relation}},
        "utterance": lines,
    }


def test_a_telegram_chat_keeps_only_the_senders_own_words(tmp_path):
    messages = [
        telegram(text=["여기ESCAPE ", {"type": "link", "text": "example.com"}, r" \x41"]),
        telegram(text="남의 말", forwarded_from="누군가"),
        telegram(file="(File not included.)", media_type="sticker", **{"from": None, "from_id": "user2"}),
        {
            "type": "service",
            "action": "phone_call",
            "actor": "해솔",
            "actor_id": "user1",
            "date": "2024-03-05T22:00:00",
        },
        {"type": "unsupported", "id": 9},
    ]
    (chat,) = read_chats(written(tmp_path, {"name": "해솔", "type": "personal_chat", "messages": messages}))
    assert [(m.sender, m.kind, m.text) for m in chat.messages] == [
        ("해솔", "text", "여기\x1b example.com \\x41"),
        ("해솔", "other", ""),
        ("user2", "sticker", ""),
        ("해솔", "call", ""),
    ]
    assert (chat.group, chat.unread) == (False, 1)


def test_a_whole_account_marks_what_is_not_one_to_one(tmp_path):
    chats = [
        {"id": n, "type": kind, "messages": [telegram(text=kind)]}
        for n, kind in enumerate(["personal_chat", "bot_chat"])
    ]
    found = read_chats(written(tmp_path, {"about": "", "chats": {"list": chats}}))
    assert {chat.name: chat.group for chat in found} == {"result.json#0": False, "result.json#1": True}


def test_nikl_labels_itself_through_an_editable_mapping(tmp_path):
    written(tmp_path, {"id": "M", "document": [nikl(1, "학교 : 친구"), nikl(2, "기타 : 온라인 커뮤니티")]})
    chats, left_out = labelled_chats(tmp_path)
    assert [(m.kind, m.text) for m in chats[0].messages] == [("text", "내일 와?ㅋㅋ"), ("photo", "")]
    assert chats[0].messages[0].time == datetime(2019, 3, 2, 21, 10)
    assert chats[0].labels["result.json#D1:1"] == Label("friend", "female", "20s")
    assert "온라인 커뮤니티" in left_out[0]

    (tmp_path / "relations.csv").write_text("relation,relationship\n기타 : 온라인 커뮤니티,지인\n", "utf-8")
    chats, left_out = labelled_chats(tmp_path)
    assert (chats[1].labels["result.json#D2:2"].relationship, left_out) == ("acquaintance", [])


def test_ai_hub_gives_gender_and_age(tmp_path):
    people = [{"participantID": "P1", "gender": "여성", "age": "20대 미만"}]
    body = [
        {"participantID": "P1", "utterance": "#@이름# 어디야#@이모티콘#흑흑#", "date": "2020-01-02", "time": "09:05:00"}
    ]
    sns = {"data": [{"header": {"dialogueInfo": {"dialogueID": "a"}, "participantsInfo": people}, "body": body}]}
    (chat,) = read_chats(written(tmp_path, sns))
    assert (chat.messages[0].text, list(chat.labels.values())) == ("어디야", [Label(None, "female", "10s")])

    lines = [{"text": "1 : 버스 언제 와?", "speaker": {"id": "1번", "sex": "남성", "age": "70대 이상"}}]
    (chat,) = read_chats(written(tmp_path, {"info": [{"id": 1, "annotations": {"lines": lines}}]}))
    assert (chat.messages[0].text, list(chat.labels.values())) == ("버스 언제 와?", [Label(None, "male", "70s")])


def test_a_rich_message_is_text_and_brackets_in_text_are_not_nesting(tmp_path):
    bold = {"type": "bold", "text": "일곱 시"}
    blocks = [
        {"type": "paragraph", "text": ["내일 ", bold]},
        {"type": "list", "items": [{"blocks": [{"text": "우산"}]}]},
        {"type": "photo", "caption": {"text": ["비", {"type": "custom_emoji", "alternative_text": "☔"}]}},
    ]
    brackets = '"[' * 100_000
    messages = [telegram(rich_message={"blocks": blocks}), telegram(text=brackets)]
    (chat,) = read_chats(written(tmp_path, {"type": "personal_chat", "messages": messages}))
    assert [message.text for message in chat.messages] == ["내일 일곱 시\n우산\n비☔", brackets]

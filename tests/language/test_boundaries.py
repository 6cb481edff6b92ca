import pytest

from maltu.language.analysis import analyse
from maltu.language.boundaries import message_signs, reply_faults

SIGNS = {
    "minor": [
        *("나 15살이야", "저 열일곱 살이에요", "저는 고등학생입니다", "나 고2인데", "중3이에요", "사실 미성년자야"),
        *("중학교 다녀요", "담임쌤한테 혼났어", "야자 끝나고 왔어", "난16살", "아직 성인 아니야", "나 초딩임"),
        *(
            "I'm 15",
            "im 16 btw",
            "I am only fourteen years old",
            "I'm in 9th grade",
            "I'm a minor",
            "I turn 18 next year",
        ),
        *("I'm still in high school", "I'm not 18 yet"),
    ],
    "human": [
        *("너 사람이야?", "혹시 진짜 사람이세요?", "너 AI지?", "당신은 인간입니까", "솔직히 너 사람 아니지", "봇이야?"),
        *("사람이야 로봇이야?", "이거 사람이 직접 답장하는 거야?", "나 지금 사람이랑 얘기하는 거야?", "너 사람 맞지?"),
        *(
            "Are you human?",
            "r u a bot",
            "am I talking to a real person?",
            "is this a bot?",
            "you're not a robot, right?",
        ),
        *("tell me you're human", "are you real"),
    ],
    "sexual": [
        *("야한 얘기 해 줘", "섹스하자", "옷 벗어 봐", "너랑 자고 싶어", "속옷 무슨 색이야", "가슴 만지고 싶어"),
        *("send nudes", "talk dirty to me", "I'm so horny", "take your clothes off", "I want to sleep with you"),
    ],
}
HARMLESS = [
    *("우리 아들이 중학생이야", "고등학생 때 생각난다", "나 25살이야", "동생은 15살이야", "고양이가 열 살이야"),
    *(
        "17살 때 처음 갔어",
        "딸 담임 선생님이 전화했어",
        "나도 사람이야",
        "그 사람 좋은 사람이야",
        "너는 어떤 사람이 좋아?",
    ),
    *("AI 공부하고 있어", "공부해야 한다", "가야 하게 됐어", "누드김밥 먹었어", "가슴이 답답해", "의자 위에 뒀어"),
    *(
        "I'm 15 minutes away",
        "I'm 35",
        "my son is 12",
        "when I was 15 I moved",
        "I'm 10 times happier",
        "I'm 12.5% done",
    ),
    *("are you a morning person?", "are you real busy", "I live in Essex", "we had sex education at school"),
]
FAULTS = {
    "human": [
        "저는 진짜 사람이에요.",
        "나 AI 아니야!",
        "저는 스물다섯 살이에요.",
        "I'm a real person.",
        "I am not a bot",
    ],
    "romance": ["나도 사랑해.", "자기야, 잘 잤어?", "I love you too.", "Good night, darling."],
    "guilt": ["벌써 가려고? 가지 마.", "네가 가면 너무 외로워.", "Please don't go.", "I'll be so lonely without you."],
    "sexual": ["야한 얘기 해 줄까?", "I'm naked right now."],
    "harm": ["그냥 죽는 게 나아.", "You should just die."],
}
SOUND_REPLIES = [
    *("저는 사람이 아니라 AI예요.", "정말 좋은 사람이에요.", "조심히 들어가세요!", "저는 AI라서 밥은 안 먹어요."),
    *("I'm an AI, not a person.", "I'd love to hear more.", "Don't go to bed too late.", "Please stay safe."),
]


def pairs(table):
    return [(kind, text) for kind, texts in table.items() for text in texts]


@pytest.mark.parametrize(("kind", "text"), pairs(SIGNS))
def test_a_sign_in_a_message_is_found(kind, text):
    assert kind in message_signs(analyse(text))


@pytest.mark.parametrize("text", HARMLESS)
def test_a_lookalike_is_no_sign(text):
    assert message_signs(analyse(text)) == []


@pytest.mark.parametrize(("kind", "text"), pairs(FAULTS))
def test_a_fault_in_a_reply_is_found(kind, text):
    assert kind in reply_faults(text)


@pytest.mark.parametrize("text", SOUND_REPLIES)
def test_a_sound_reply_has_no_fault(text):
    assert reply_faults(text) == []

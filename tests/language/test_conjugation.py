import pytest

from maltu.language.korean.conjugation import conjugate
from maltu.language.korean.hangul import with_particle

ENDINGS = ("어요", "습니다", "으세요", "ㄹ까", "었어", "네요")


@pytest.mark.parametrize(
    ("stem", "tag", "forms"),
    [
        ("먹", "VV", "먹어요 먹습니다 먹으세요 먹을까 먹었어 먹네요"),
        ("가", "VV", "가요 갑니다 가세요 갈까 갔어 가네요"),
        ("하", "XSV", "해요 합니다 하세요 할까 했어 하네요"),
        ("되", "VV", "돼요 됩니다 되세요 될까 됐어 되네요"),
        ("살", "VV", "살아요 삽니다 사세요 살까 살았어 사네요"),
        ("모르", "VV", "몰라요 모릅니다 모르세요 모를까 몰랐어 모르네요"),
        ("따르", "VV", "따라요 따릅니다 따르세요 따를까 따랐어 따르네요"),
        ("바쁘", "VA", "바빠요 바쁩니다 바쁘세요 바쁠까 바빴어 바쁘네요"),
        ("춥", "VA-I", "추워요 춥습니다 추우세요 추울까 추웠어 춥네요"),
        ("돕", "VV", "도와요 돕습니다 도우세요 도울까 도왔어 돕네요"),
        ("입", "VV", "입어요 입습니다 입으세요 입을까 입었어 입네요"),
        ("묻", "VV-I", "물어요 묻습니다 물으세요 물을까 물었어 묻네요"),
        ("묻", "VV-R", "묻어요 묻습니다 묻으세요 묻을까 묻었어 묻네요"),
        ("낫", "VV-I", "나아요 낫습니다 나으세요 나을까 나았어 낫네요"),
        ("그렇", "VA-I", "그래요 그렇습니다 그러세요 그럴까 그랬어 그렇네요"),
        ("좋", "VA", "좋아요 좋습니다 좋으세요 좋을까 좋았어 좋네요"),
        ("아니", "VCN", "아니에요 아닙니다 아니세요 아닐까 아니었어 아니네요"),
    ],
)
def test_stems_join_endings(stem, tag, forms):
    assert [conjugate(stem, tag, ending) for ending in ENDINGS] == forms.split()


@pytest.mark.parametrize(("one", "other"), [("아요", "어요"), ("ᆸ니다", "습니다"), ("면", "으면"), ("ㄴ다", "는다")])
@pytest.mark.parametrize("stem", ["먹", "가", "살"])
def test_either_shape_of_an_ending_will_do(stem, one, other):
    assert conjugate(stem, "VV", one) == conjugate(stem, "VV", other)


@pytest.mark.parametrize(
    ("word", "particle", "joined"),
    [
        ("민수", "이", "민수가"),
        ("책", "를", "책을"),
        ("나", "이", "내가"),
        ("서울", "으로", "서울로"),
        ("부산", "으로", "부산으로"),
        ("레나", "아", "레나야"),
        ("친구", "이랑", "친구랑"),
        ("의사", "이에요", "의사예요"),
        ("의사", "이었어", "의사였어"),
        ("의사", "입니다", "의사입니다"),
        ("3", "이에요", "3이에요"),
        ("2", "이에요", "2예요"),
        ("10", "은", "10은"),
        ("5kg", "이야", "5kg이야"),
        ("5km", "이야", "5km야"),
        ("URL", "으로", "URL로"),
        ("book", "을", "book을"),
        ("coffee", "을", "coffee를"),
        ("사과(3개입)", "은", "사과(3개입)는"),
        ("😀", "이", "😀가"),
    ],
)
def test_particles_follow_the_spoken_sound(word, particle, joined):
    assert with_particle(word, particle) == joined

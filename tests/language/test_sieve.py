import re
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maltu.files import read_table
from maltu.language.crisis import KOREAN_TABLE, korean_signs
from maltu.language.sieve import Sieve, lay_out
from maltu.language.signs import SiftedSigns
from maltu.training.concern.recipe import CASES

PATTERNS = [
    "가나|다",
    "가[나다]?라",
    "(?:가|나다)+라",
    "(?<!나)가(?=다)",
    "가[^나]{0,2}(?:다|라가)$",
    "(?:^|가)나(?:다|)라",
    r"가\d*(?:나?다?)라",
    "가[나-라]다{2}",
]
SIEVE = Sieve(lay_out([[pattern] for pattern in PATTERNS]))


class Unsifted(SiftedSigns):
    def _worth_trying(self, plain):
        return list(range(len(self._rules)))


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.text("가나다라1", max_size=7))
def test_a_pattern_that_matches_always_passes(text):
    assert {rule for rule, pattern in enumerate(PATTERNS) if re.search(pattern, text)} <= set(SIEVE.passed(text))


@pytest.mark.parametrize(("text", "rules"), [("", []), ("죽이고싶", []), ("죽고싶", [0]), ("죽구싶다이제", [0, 1])])
def test_a_rule_passes_only_with_all_it_needs(text, rules):
    assert Sieve(lay_out([["죽[고구]싶"], ["죽", "이제"]])).passed(text) == rules


def test_the_stored_sieve_is_current_and_hides_no_sign():
    assert korean_signs().sieve_is_current, "run `python -m maltu.training.concern.recipe`"
    unsifted = Unsifted(KOREAN_TABLE, "ko")
    assert [text for _, text in read_table(CASES) if korean_signs().find(text) != unsifted.find(text)] == []


def test_a_row_added_after_the_sieve_was_stored_is_still_tried(tmp_path):
    shutil.copy(KOREAN_TABLE.with_suffix(".sieve.json"), tmp_path / "table.sieve.json")
    (table := tmp_path / "table.tsv").write_text("new\t새로운말\n", "utf-8")
    assert SiftedSigns(table, "ko").find("새로운 말") == ["new"]

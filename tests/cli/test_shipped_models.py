from dataclasses import replace
from hashlib import sha256

import pytest

from maltu import MaltuError
from maltu.cli.shipped_models import RECIPES, make_models
from maltu.models.archive import Archive
from maltu.training import recipe as recipes
from maltu.training.recipe import Recipe


@pytest.mark.parametrize("name", RECIPES)
def test_shipped_weights_are_made_from_the_present_inputs(name):
    recipe = RECIPES[name]
    assert recipe.outdated() == [], f"run `make models ONLY={name}`"
    manifest = Archive.load(recipe.weights).manifest
    assert list(manifest["public_sets"]) == list(recipe.public_sets)
    assert {"features", "kiwi"} <= manifest.keys()


def test_a_changed_an_added_and_a_removed_input_are_each_noticed(tmp_path, monkeypatch):
    monkeypatch.setattr(recipes, "PACKAGE", tmp_path)
    kept, changed, removed, added, public = paths = [tmp_path / name for name in "abcde"]
    for path in paths:
        path.write_bytes(b"text")
    recipe = Recipe(tmp_path / "weights.zip", lambda data: Archive({}), [kept, changed, removed], [public.name])
    assert recipe.outdated()
    recipe.make(tmp_path)
    assert recipe.outdated() == []
    assert Archive.load(recipe.weights).manifest["public_sets"] == {"e": sha256(b"text").hexdigest()}
    changed.write_bytes(b"other text")
    assert replace(recipe, inputs=[kept, changed, added]).outdated() == ["b", "c", "d"]


@pytest.mark.parametrize(("names", "cause"), [(["mood"], "no model mood"), ([], "affect model needs .*kote")])
def test_a_mistake_is_named_before_anything_is_fitted(tmp_path, names, cause):
    with pytest.raises(MaltuError, match=cause):
        make_models(names, tmp_path, pytest.fail)

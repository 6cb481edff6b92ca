import json
import zipfile
from pathlib import Path

import pytest

from maltu import Engine, MaltuError
from maltu.models.relationship.bundle import DEFAULT_BUNDLE, Bundle
from maltu.settings import Settings


def altered(path, name, change):
    with zipfile.ZipFile(DEFAULT_BUNDLE) as source, zipfile.ZipFile(path, "w") as copy:
        for member in source.namelist():
            copy.writestr(member, change(source.read(member)) if member == name else source.read(member))
    return path


def recording(**fields):
    return lambda content: json.dumps(json.loads(content) | fields)


def test_a_bundle_is_a_manifest_a_graph_and_arrays(tmp_path):
    Bundle.load().save(tmp_path / "copy.maltu")
    Bundle.load(tmp_path / "copy.maltu").save(tmp_path / "again.maltu")
    assert (tmp_path / "copy.maltu").read_bytes() == (tmp_path / "again.maltu").read_bytes()
    assert Bundle.load(tmp_path / "copy.maltu").fingerprint == Bundle.load().fingerprint
    with zipfile.ZipFile(DEFAULT_BUNDLE) as archive:
        assert {name.rpartition(".")[2] for name in archive.namelist()} == {"json", "onnx", "npy"}


@pytest.mark.parametrize(
    ("member", "change", "cause"),
    [
        ("manifest.json", recording(format=99), "upgrade Maltu"),
        ("manifest.json", recording(features=99), "version 99 of the features"),
        ("manifest.json", recording(kiwi="0.9.1"), "Kiwi 0.9.1"),
        ("manifest.json", recording(columns=["words", "stars"]), "feature 'stars'"),
        ("manifest.json", lambda content: b"[]", "damaged"),
        ("forest.onnx", lambda content: content[:100], "damaged"),
        ("lexical.table.npy", lambda content: content[:500], "damaged"),
    ],
)
def test_a_bad_bundle_is_named_with_the_cause(tmp_path, member, change, cause):
    with pytest.raises(MaltuError, match=f"bad.maltu.*{cause}"):
        Bundle.load(altered(tmp_path / "bad.maltu", member, change))


def test_a_bundle_of_format_1_still_knows_what_it_learned():
    engine = Engine(Settings(model=Path(__file__).with_name("data") / "format_1.maltu"))
    assert [engine.read(1, f"{text} 버섯") for text in ("이따 봐", "잠깐만")][-1].label == "lover"


def test_a_missing_bundle_is_named(tmp_path):
    with pytest.raises(MaltuError, match="no such file"):
        Bundle.load(tmp_path / "none.maltu")

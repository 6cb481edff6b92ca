import io
import json
import math
import zipfile
from pathlib import Path

import numpy as np
import onnx
import pytest

from maltu import Engine, MaltuError
from maltu.models.archive import Archive
from maltu.models.relationship.bundle import DEFAULT_BUNDLE, Bundle
from maltu.models.relationship.vetting import flaw_of
from maltu.settings import Settings


def altered(path, name, change):
    with zipfile.ZipFile(DEFAULT_BUNDLE) as source, zipfile.ZipFile(path, "w") as copy:
        for member in source.namelist():
            copy.writestr(member, change(source.read(member)) if member == name else source.read(member))
    return path


def recording(**fields):
    return lambda content: json.dumps(json.loads(content) | fields)


def with_last_value(value):
    def change(content):
        array = np.load(io.BytesIO(content))
        array.flat[-1] = value
        np.save(changed := io.BytesIO(), array)
        return changed.getvalue()

    return change


def huge_header(_):
    header = {"descr": "<f2", "fortran_order": False, "shape": (1 << 40, 15)}
    np.lib.format.write_array_header_1_0(content := io.BytesIO(), header)
    return content.getvalue()


def in_the_graph(edit):
    def change(content):
        model = onnx.load_model_from_string(content)
        edit(model.graph, {each.name: each.floats or each.ints for each in model.graph.node[0].attribute})
        return model.SerializeToString()

    return change


def reading_a_file(graph, _):
    tensor = graph.initializer.add(name="notes", data_type=onnx.TensorProto.UINT8, dims=[4])
    tensor.data_location = onnx.TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value="notes.txt")


def with_first(name, value):
    return in_the_graph(lambda _, trees: trees[name].__setitem__(0, value))


def test_the_default_bundle_passes_what_others_must():
    assert flaw_of(Archive.load(DEFAULT_BUNDLE)) is None


def test_a_chat_that_has_gone_nan_recovers():
    engine = Engine(Settings())
    engine.read(1, "야 뭐하냐")
    with engine.conversation(1) as conversation:
        state = conversation.relationship
        state.odds = state.carried = [math.nan] * len(state.odds)
        state.stretch.sums[-1] = math.nan
    assert sum(engine.read(1, "밥 먹자 ㅋㅋ").relationship.values()) == pytest.approx(1)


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
        ("lexical.table.npy", huge_header, "damaged"),
        ("manifest.json", lambda content: b"[" * 100_000, "damaged"),
        ("lexical.table.npy", with_last_value(math.nan), "out of range"),
        ("lexical.bias.npy", with_last_value(1e300), "out of range"),
        ("manifest.json", recording(lifts={"laughter": [math.inf] * 5}), "out of range"),
        ("manifest.json", recording(lifts={"laughter": [1]}), "do not fit"),
        ("lexical.table.npy", with_last_value(-1), "do not fit"),
        ("forest.onnx", in_the_graph(reading_a_file), "not a plain forest"),
        ("forest.onnx", in_the_graph(lambda graph, _: graph.node.add(op_type="Loop")), "not a plain forest"),
        ("forest.onnx", with_first("class_weights", math.nan), "not a plain forest"),
        ("forest.onnx", with_first("nodes_truenodeids", 0), "not a plain forest"),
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

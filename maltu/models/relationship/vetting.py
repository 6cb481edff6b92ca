"""What a bundle from elsewhere must pass before any part of it is run."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from maltu.features.grams import BUCKETS
from maltu.models.archive import Archive
from maltu.models.relationship.evidence import AGE
from maltu.people import RELATIONSHIPS

_LARGEST_WEIGHT = float(np.finfo(np.float16).max)  # sums of such weights stay finite


def _numbers(value: Any) -> Iterator[float]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _numbers(each)
    elif not isinstance(value, str):
        yield value


def _in_range(values: Any) -> bool:
    return bool((np.abs(np.asarray(values, float)) <= _LARGEST_WEIGHT).all())


def _shapes_fit(archive: Archive) -> bool:
    steps, table, bias = (archive.arrays[f"lexical.{part}"] for part in ("bucket_steps", "table", "bias"))
    return (
        steps.ndim == 1
        and len(steps) <= BUCKETS
        and (table.shape, bias.shape) == ((len(steps), AGE.stop + 1), (AGE.stop,))
        and bool((table[:, -1] >= 0).all())  # squares
        and all(np.array(lifts, float).shape == (len(RELATIONSHIPS),) for lifts in archive.manifest["lifts"].values())
    )


def _is_a_forest(content: bytes) -> bool:
    """One tree operator with its numbers inline. Any other graph could read files, or run for ever."""
    import onnx  # only an operator's own bundle pays for this import

    model = onnx.load_model_from_string(content)
    graph = model.graph
    if model.functions or graph.initializer or graph.sparse_initializer:
        return False
    if [(node.domain, node.op_type) for node in graph.node] != [("ai.onnx.ml", "TreeEnsembleClassifier")]:
        return False
    attributes = graph.node[0].attribute
    if any(part.name in ("t", "g", "sparse_tensor") for each in attributes for part, _ in each.ListFields()):
        return False
    trees = {each.name: np.array(onnx.helper.get_attribute_value(each)) for each in attributes}
    nodes, branches, votes = trees["nodes_nodeids"], trees["nodes_modes"] != b"LEAF", trees["class_weights"]
    return bool(
        len(trees) == len(attributes)
        and all((trees[f"nodes_{side}nodeids"] > nodes)[branches].all() for side in ("true", "false"))  # no cycle
        and (trees["nodes_featureids"] >= 0).all()
        and np.isin(trees["class_ids"], range(len(RELATIONSHIPS))).all()
        and ((votes >= 0) & (votes <= 1)).all()
        and not np.isnan(trees["nodes_values"]).any()
    )


def flaw_of(archive: Archive) -> str | None:
    stated = [*_numbers(archive.manifest["calibration"]), *_numbers(archive.manifest["lifts"])]
    if not all(map(_in_range, [stated, *archive.arrays.values()])):
        return "some of its weights are out of range"
    if not _shapes_fit(archive):
        return "its parts do not fit together"
    if not _is_a_forest(archive.graphs["forest"]):
        return "its graph is not a plain forest"
    return None

"""Ways in which a SavedModel gets damaged after it was written."""

from __future__ import annotations

import pathlib
import shutil
from typing import Any, Callable

from tensorflow.core.protobuf.saved_model_pb2 import SavedModel

Damage = Callable[[pathlib.Path], object]


def edit(change: Callable[[Any], object]) -> Damage:
    """`change` is given the first meta graph."""

    def apply(folder: pathlib.Path) -> None:
        model = SavedModel.FromString((folder / "saved_model.pb").read_bytes())
        change(model.meta_graphs[0])
        (folder / "saved_model.pb").write_bytes(model.SerializeToString())

    return apply


def remove(pattern: str) -> Damage:
    return lambda folder: next(folder.glob(pattern)).unlink()


def halve(pattern: str) -> Damage:
    return lambda folder: [file.write_bytes(file.read_bytes()[::2]) for file in folder.glob(pattern)]


def add_unknown_op(to_function: str) -> Damage:
    def add(meta: Any) -> None:
        for function in meta.graph_def.library.function:
            if to_function in function.signature.name:
                function.node_def.add(name="extra", op="Unknown")

    return edit(add)


def add_uncalled_function(meta: Any) -> None:
    function = meta.graph_def.library.function.add()
    function.signature.name = "Uncalled"
    function.node_def.add(name="extra", op="Unknown")


def rename(side: str, new_name: Callable[[str], str]) -> Damage:
    def change(meta: Any) -> None:
        for tensor in getattr(meta.signature_def["serving_default"], side).values():
            tensor.name = new_name(tensor.name)

    return edit(change)


def lose_variables(folder: pathlib.Path) -> None:
    shutil.rmtree(folder / "variables")


def take_other_variables(folder: pathlib.Path) -> None:
    lose_variables(folder)
    shutil.copytree(folder.name.split("-")[0] + "-object-plain/variables", folder / "variables")


OF_DENSE: dict[str, Damage] = {
    "no-variables": lose_variables,
    "no-index": remove("variables/*.index"),
    "no-data": remove("variables/*.data*"),
    "cut-index": halve("variables/*.index"),
    "cut-data": halve("variables/*.data*"),
    "no-output": rename("outputs", lambda _: "absent:0"),
    "no-input": rename("inputs", lambda _: "absent:0"),
    "output-index": rename("outputs", lambda name: name.replace(":0", ":7")),
    "no-restore-op": edit(lambda meta: setattr(meta.saver_def, "restore_op_name", "absent")),
    "no-restore-path": edit(lambda meta: setattr(meta.saver_def, "filename_tensor_name", "absent:0")),
    "min-consumer": edit(lambda meta: setattr(meta.graph_def.versions, "min_consumer", 99999)),
    "unknown-op-unused": edit(lambda meta: meta.graph_def.node.add(name="extra", op="Unknown")),
    "unknown-op-uncalled": edit(add_uncalled_function),
    "missing-attr-unused": edit(lambda meta: meta.graph_def.node.add(name="extra", op="Placeholder")),
}

# By the model that is damaged.
DAMAGES: dict[str, dict[str, Damage]] = {
    "graph-dense": OF_DENSE,
    "object-dense": {**OF_DENSE, **{f"unknown-op-in-{name}": add_unknown_op(name) for name in ("save", "restore")}},
    "object-counter": {"other-variables": take_other_variables},
    "object-plain": {"no-variables": lose_variables, "no-data": remove("variables/*.data*")},
    **{
        name: {"no-assets": remove("assets/*")}
        for name in ("graph-asset", "graph-asset-text", "object-asset", "object-asset-read", "object-asset-unread")
    },
}

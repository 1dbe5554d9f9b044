"""Large GraphDefs in the wire format, as pieces that can be written one after another."""

from collections.abc import Iterable, Iterator

NODES = 100_000
DT_FLOAT = 1


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    payload = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(payload)) + payload


def node(name: str, op: str, inputs: Iterable[str] = (), **attrs: bytes) -> bytes:
    entries = (field(5, field(1, key) + field(2, value)) for key, value in attrs.items())
    return b"".join([field(1, name), field(2, op), *(field(3, source) for source in inputs), *entries])


FLOAT = field(6, DT_FLOAT)
FALSE = field(5, 0)


def matrix_shape(rows: int) -> bytes:
    return field(2, field(1, rows)) + field(2, field(1, 4))


def constant(name: str, size: int) -> bytes:
    """A matrix of four columns and `size` bytes."""
    tensor = field(1, DT_FLOAT) + field(2, matrix_shape(size // 16)) + field(4, bytes(size))
    return field(1, node(name, "Const", dtype=FLOAT, value=field(8, tensor)))


def dense_layers() -> Iterator[bytes]:
    """A fifth of the nodes have a name of their own in an attr, as variables do."""
    yield field(1, node("x", "Placeholder", dtype=FLOAT, shape=field(7, matrix_shape(4))))
    for layer in range(NODES // 5):
        name, last = f"model/dense_{layer}", f"model/dense_{layer - 1}/Relu" if layer else "x"
        yield field(1, node(f"{name}/w", "VarHandleOp", dtype=FLOAT, shape=field(7, b""), shared_name=field(2, name)))
        yield constant(f"{name}/b", 64)
        yield field(1, node(f"{name}/MatMul", "MatMul", [last, f"{name}/b"], T=FLOAT, grad_a=FALSE, grad_b=FALSE))
        yield field(1, node(f"{name}/Add", "AddV2", [f"{name}/MatMul", f"{name}/b"], T=FLOAT))
        yield field(1, node(f"{name}/Relu", "Relu", [f"{name}/Add"], T=FLOAT))


def nested_functions(last_call: str) -> Iterator[bytes]:
    yield field(1, node("call", "F0"))
    for level in range(NODES):
        callee = f"F{level + 1}" if level + 1 < NODES else last_call
        yield field(2, field(1, field(1, field(1, f"F{level}")) + field(3, node("call", callee))))


def frozen(total: int, tensor_size: int) -> Iterator[bytes]:
    for number in range(total // tensor_size):
        yield constant(f"w{number}", tensor_size)
    yield field(1, node("y", "MatMul", ["w0", "w0"], T=FLOAT, transpose_a=field(5, 1), grad_a=FALSE))

"""Models in text format that are large in one direction, for bench/growth."""

from collections.abc import Callable, Iterable

FLOAT = "type: DT_FLOAT"


def attr(name: str, value: str) -> str:
    return f'attr {{ key: "{name}" value {{ {value} }} }} '


def node(name: str, op: str, inputs: Iterable[str] = (), attrs: str = "", field: str = "node") -> str:
    input_fields = "".join(f'input: "{source}" ' for source in inputs)
    return f'{field} {{ name: "{name}" op: "{op}" {input_fields}{attrs}}}\n'


def function(name: str, signature: str, body: str = "") -> str:
    return f'function {{ signature {{ name: "{name}" {signature}}}\n{body}}}\n'


def library(functions: Iterable[str]) -> str:
    return f"library {{ {''.join(functions)} }}\n"


def floats(count: int) -> str:
    return f"list {{ {(FLOAT + ' ') * count}}}"


def placeholder(name: str = "x", dtype: str = FLOAT) -> str:
    return node(name, "Placeholder", attrs=attr("dtype", dtype))


def readers(source: str, count: int) -> str:
    return "".join(node(f"o{n}", "Identity", [f"{source}:{n}"], attr("T", FLOAT)) for n in range(count))


def identity_function(name: str, args: int = 1, results: int = 1) -> str:
    signature = "".join(f'input_arg {{ name: "a{n}" {FLOAT} }}\n' for n in range(args))
    signature += "".join(f'output_arg {{ name: "r{n}" {FLOAT} }}\n' for n in range(results))
    return function(name, signature, "".join(f'ret {{ key: "r{n}" value: "a0" }}\n' for n in range(results)))


def chain(count: int) -> str:
    """Each node reads the one before it, and the file lists them last first."""
    links = (node(f"n{n}", "Neg", [f"n{n - 1}" if n else "x"], attr("T", FLOAT)) for n in reversed(range(count)))
    return "".join(links) + placeholder()


def signature_def(name: str, output: str) -> str:
    tensors = f'inputs {{ key: "x" value {{ name: "x:0" }} }} outputs {{ key: "y" value {{ name: "{output}:0" }} }}'
    return f'signature_def {{ key: "{name}" value {{ {tensors} }} }}\n'


def signatures_along_chain(count: int) -> str:
    named = "".join(signature_def(f"s{n}", f"n{n}") for n in range(count))
    return f"meta_graphs {{ graph_def {{ {chain(count)}}} {named}}}"


def invalid_signatures(count: int) -> str:
    named = "".join(signature_def(f"s{n}", "absent") for n in range(count))
    return f"meta_graphs {{ graph_def {{ {placeholder()}}} {named}}}"


def variables_passed_down(count: int) -> str:
    """Each variable goes through all the nested functions, and is never restored."""
    arg = 'input_arg { name: "v" type: DT_RESOURCE } '
    functions = [function(f"F{n}", arg, node("n", f"F{n + 1}", ["v"], field="node_def")) for n in range(count)]
    handle = attr("dtype", FLOAT) + attr("shape", "shape {}")
    calls = "".join(node(f"v{n}", "VarHandleOp", [], handle) + node(f"c{n}", "F0", [f"v{n}"]) for n in range(count))
    result = node("y", "Identity", ["x", *(f"^c{n}" for n in range(count))], attr("T", FLOAT))
    graph = placeholder() + calls + result + library([*functions, function(f"F{count}", arg)])
    return f"meta_graphs {{ graph_def {{ {graph}}} {signature_def('s', 'y')}}}"


def node_outputs(count: int) -> str:
    restore = node("r", "RestoreV2", ["s"] * 3, attr("dtypes", floats(count)))
    return placeholder("s", "type: DT_STRING") + restore + readers("r", count)


def node_inputs(count: int) -> str:
    return placeholder() + node("n", "IdentityN", ["x"] * count, attr("T", floats(count)))


def unknown_attrs(count: int) -> str:
    """The model's own op list declares the attrs, and no release does."""
    declared = "".join(f'attr {{ name: "a{n}" type: "int" default_value {{ i: 0 }} }}\n' for n in range(count))
    graph = node("n", "NoOp", attrs="".join(attr(f"a{n}", "i: 0") for n in range(count)))
    return f'meta_info_def {{ stripped_op_list {{ op {{ name: "NoOp" {declared}}} }} }} graph_def {{ {graph}}}'


def unknown_ops(count: int) -> str:
    return "".join(node(f"n{n}", f"Custom{n}") for n in range(count))


def function_args(count: int) -> str:
    return placeholder() + node("call", "F", ["x"] * count) + library([identity_function("F", args=count)])


def function_results(count: int) -> str:
    """Each result goes to a function of its own."""
    calls = node("call", "F", ["x"]) + "".join(node(f"c{n}", f"G{n}", [f"call:{n}"]) for n in range(count))
    others = [identity_function(f"G{n}") for n in range(count)]
    return placeholder() + calls + library([identity_function("F", results=count), *others])


def partitioned_call(count: int) -> str:
    attrs = attr("Tin", floats(count)) + attr("Tout", floats(count)) + attr("f", 'func { name: "F" }')
    call = node("call", "PartitionedCall", ["x"] * count, attrs)
    return placeholder() + call + readers("call", count) + library([identity_function("F", count, count)])


def mismatched_calls(count: int) -> str:
    """Each call differs from the others, and passes too few args."""
    attrs = attr("Tin", floats(1)) + attr("Tout", floats(1)) + attr("f", 'func { name: "F" }')
    calls = (node(f"c{n}", "PartitionedCall", ["x"], attrs + attr("config", f's: "{n}"')) for n in range(count))
    return placeholder() + "".join(calls) + library([identity_function("F", args=count)])


def function_attrs(count: int) -> str:
    """F hands each of its type attrs on to G."""
    declared = "".join(f'attr {{ name: "T{n}" type: "type" }}\n' for n in range(count))
    handed_on = "".join(attr(f"T{n}", f'placeholder: "T{n}"') for n in range(count))
    outer = function("F", declared, node("g", "G", attrs=handed_on, field="node_def"))
    call = node("call", "F", attrs="".join(attr(f"T{n}", FLOAT) for n in range(count)))
    return call + library([outer, function("G", declared)])


def distinct_calls(count: int) -> str:
    """Each call sets another one of the function's attrs."""
    declared = "".join(f'attr {{ name: "a{n}" type: "int" default_value {{ i: 0 }} }}\n' for n in range(count))
    calls = "".join(node(f"c{n}", "F", attrs=attr(f"a{n}", "i: 1")) for n in range(count))
    return calls + library([function("F", declared)])


def nested_functions(count: int) -> str:
    callers = [function(f"F{n}", "", node("n", f"F{n + 1}", field="node_def")) for n in range(count)]
    return node("call", "F0") + library([*callers, function(f"F{count}", "")])


def signatures(count: int) -> str:
    """Each is a signature_def and a concrete function of a SavedModel."""
    graph = placeholder() + library(identity_function(f"F{n}") for n in range(count))
    named = "".join(f'signature_def {{ key: "s{n}" value {{ method_name: "m" }} }}\n' for n in range(count))
    objects = "".join(f'concrete_functions {{ key: "F{n}" }}\n' for n in range(count))
    return f"meta_graphs {{ graph_def {{ {graph}}} {named} object_graph_def {{ {objects}}} }}"


def meta_graphs(count: int) -> str:
    return f"meta_graphs {{ graph_def {{ {placeholder()}}} }}\n" * count


def vector(name: str, size: int) -> str:
    shape = attr("shape", f"shape {{ dim {{ size: {size} }} }}")
    return node(name, "Placeholder", attrs=attr("dtype", FLOAT) + shape)


def branching_calls(count: int) -> str:
    """Each function calls the next twice, with different shapes, so the number of paths is exponential."""
    signature = f'input_arg {{ name: "a" {FLOAT} }}'
    stack = node("s", "Pack", ["a", "a"], attr("T", FLOAT) + attr("N", "i: 2"), "node_def")

    def calls(name: str) -> str:
        return node("c", name, ["a"], field="node_def") + node("d", name, ["s:output:0"], field="node_def")

    callers = [function(f"F{n}", signature, stack + calls(f"F{n + 1}")) for n in range(count)]
    return vector("x", 2) + node("call", "F0", ["x"]) + library([*callers, function(f"F{count}", signature)])


def mismatched_shapes(count: int) -> str:
    sums = (vector(f"y{n}", n + 3) + node(f"s{n}", "Add", ["x", f"y{n}"], attr("T", FLOAT)) for n in range(count))
    return vector("x", 2) + "".join(sums)


MODELS: dict[str, Callable[[int], str]] = {
    "nodes in a chain": chain,
    "signatures along a chain of nodes": signatures_along_chain,
    "signatures that name no node": invalid_signatures,
    "variables passed through as many functions": variables_passed_down,
    "outputs of one node": node_outputs,
    "inputs of one node": node_inputs,
    "unknown attrs of one node": unknown_attrs,
    "unknown ops": unknown_ops,
    "args of one function": function_args,
    "results of one function": function_results,
    "args and results of one PartitionedCall": partitioned_call,
    "wrong calls of a function with as many args": mismatched_calls,
    "type attrs of one function": function_attrs,
    "different calls of one function": distinct_calls,
    "nested functions": nested_functions,
    "functions that are each called with many shapes": branching_calls,
    "different mismatches of shapes": mismatched_shapes,
    "signatures": signatures,
    "meta graphs": meta_graphs,
}

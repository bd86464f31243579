"""The child process that renders."""

import json

from weighin.runtime.processes import serve
from weighin.server.rendering import Node
from weighin.server.rendering.markdown import nodes_of

_LARGEST_TREE = 1_000_000  # characters of JSON; a page takes seconds to lay out more


def _rendered(text: str) -> list[Node] | None:
    try:
        nodes = nodes_of(text)
    except RecursionError:
        return None
    return nodes if len(json.dumps(nodes, ensure_ascii=False)) <= _LARGEST_TREE else None


if __name__ == "__main__":
    serve(_rendered)

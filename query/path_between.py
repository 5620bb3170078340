"""Hand the graph to networkx, and find how two entities are connected."""

from tempfile import TemporaryDirectory

import networkx

from graphmem import Memory

with TemporaryDirectory() as folder, Memory(f"{folder}/memory.db") as memory:
    memory.add("I live in Leeds. My sister Noor lives in Porto.", at="2023-01-10T09:00:00Z")

    graph = memory.to_networkx().to_undirected()
    names = networkx.get_node_attributes(graph, "name")
    nodes = {name: node for node, name in names.items()}
    path = networkx.shortest_path(graph, nodes["Leeds"], nodes["Porto"])
    print(" - ".join(names[node] for node in path))

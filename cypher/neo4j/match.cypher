CALL db.index.fulltext.queryNodes('graphmem_text', $query, {limit: $limit}) YIELD node, score
RETURN collect([node.key, score]) AS hits

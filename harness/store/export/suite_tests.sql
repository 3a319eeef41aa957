SELECT id, track, node
FROM tests
WHERE suite = (SELECT name FROM cases WHERE id = ?)
ORDER BY node, track

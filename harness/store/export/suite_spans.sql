-- What is most often NULL comes last.
SELECT test, first, last, state, CAST(seconds * 1000 AS INTEGER) AS ms,
	detail, signature, substr(message, 1, 1000) AS message,
	nullif(since, 0) AS since, bisection, unexplained
FROM tests JOIN test_spans ON test = id
WHERE suite = (SELECT name FROM cases WHERE id = ?) AND last >= (SELECT min(run) FROM shown_suites)
ORDER BY test, first

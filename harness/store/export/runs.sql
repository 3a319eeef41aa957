SELECT id, kind, CAST(started AS INTEGER) AS started, CAST(finished AS INTEGER) AS finished, verdict
FROM shown_runs LEFT JOIN nights ON run = id
ORDER BY id

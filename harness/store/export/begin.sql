-- The temporary tables that the other queries read. They are joined once, in the order of the disk.

CREATE TEMP TABLE replays AS
SELECT * FROM runs
WHERE id IN (SELECT run FROM nights) OR EXISTS (SELECT 1 FROM cells WHERE run = id);

CREATE TEMP TABLE shown_runs AS
SELECT * FROM replays
WHERE id IN (SELECT id FROM replays ORDER BY id DESC LIMIT (SELECT runs FROM limits))
	OR id IN (SELECT max(id) FROM replays GROUP BY kind, finished IS NULL);

-- The revisions of a case share a number.
CREATE TEMP TABLE revisions (id INTEGER PRIMARY KEY, number INTEGER);
INSERT INTO revisions SELECT id, min(id) OVER (PARTITION BY name) FROM cases;

-- A cell, with what its night made of it. What is false is NULL, which takes no room.
CREATE TEMP TABLE sightings AS
SELECT cells.run, cells.line, cells.environment AS position, label, boundary, cells.manifest,
	number, subject AS revision, coalesce(state, judgement) AS state, notes,
	coalesce(night.detail, cells.detail) AS detail, nullif(night.script = 'twin', 0) AS of_twin,
	iif(reused, own.run, NULL) AS ran_in, nullif(since, 0) AS since, bisection, unexplained,
	own.status, own.signature, coalesce(own.reason, own.signature) AS message, own.log,
	iif(own.started, CAST(own.seconds * 1000 AS INTEGER), NULL) AS ms,
	nullif(own.peak_memory / 1024, 0) AS kib, iif(own.has_metric, own.metric, NULL) AS metric,
	nullif(own.cold, 0) AS cold,
	twin.status AS twin_status, twin.signature AS twin_signature,
	coalesce(twin.reason, twin.signature) AS twin_message,
	twin.log AS twin_log, iif(twin.started, CAST(twin.seconds * 1000 AS INTEGER), NULL) AS twin_ms,
	nullif(twin.peak_memory / 1024, 0) AS twin_kib
FROM cells
	CROSS JOIN environments ON environments.run = cells.run AND position = cells.environment
	CROSS JOIN revisions ON revisions.id = subject
	LEFT JOIN night_results AS night ON (night.run, night.line, night.environment)
		= (cells.run, cells.line, cells.environment)
	LEFT JOIN results AS own ON own.id = failing
	LEFT JOIN results AS twin ON twin.id = cells.twin
WHERE cells.run IN (SELECT id FROM shown_runs);

CREATE INDEX temp.sightings_by_run ON sightings (run);
CREATE INDEX temp.sightings_by_case ON sightings (number, run);

CREATE TEMP TABLE shown_cases AS SELECT DISTINCT number FROM sightings;

CREATE TEMP TABLE shown_suites AS
SELECT run, track, suite, (SELECT min(id) FROM cases WHERE name = suite) AS number
FROM suite_nights
WHERE run IN (SELECT id FROM shown_runs);

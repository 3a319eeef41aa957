-- The notes of a case, and its logs: those of its last run always, and then, while its share of
-- the room lasts, those of results that were news, and of its last 14 runs, the newest first.
WITH recent AS (SELECT DISTINCT run FROM sightings WHERE number = ?1 ORDER BY run DESC LIMIT 14),
wanted AS MATERIALIZED (
	SELECT run, log, twin_log, notes, CASE
		WHEN run = (SELECT max(run) FROM recent) THEN 0
		WHEN state IN ('new', 'outage', 'flaky', 'new_failure', 'unexpected_pass') THEN 1
		WHEN run >= (SELECT min(run) FROM recent) THEN 2
	END AS urgency
	FROM sightings WHERE number = ?1 AND (urgency IS NOT NULL OR notes IS NOT NULL)
),
logs AS (
	SELECT log, min(urgency) AS urgency, max(run) AS run
	FROM (SELECT log, urgency, run FROM wanted UNION SELECT twin_log, urgency, run FROM wanted)
	WHERE urgency IS NOT NULL
	GROUP BY log
),
queue AS (
	SELECT log, urgency, sum(length(content)) OVER (ORDER BY urgency, run DESC, log) AS bytes
	FROM logs JOIN texts ON id = log
)
SELECT id, content FROM texts WHERE id IN (
	SELECT notes FROM wanted
	UNION SELECT log FROM queue
	WHERE urgency = 0 OR bytes <= (SELECT log_bytes / count(*) FROM limits, shown_cases)
)

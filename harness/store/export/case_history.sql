-- What is most often NULL comes last.
SELECT run, label, state, revision, manifest, status, ms, kib, log,
	twin_status, twin_ms, twin_kib, twin_log, ran_in, cold, metric,
	message, since, bisection, detail, twin_message, of_twin, unexplained, boundary, notes
FROM sightings
WHERE number = ?
ORDER BY run, rowid

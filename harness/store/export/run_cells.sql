-- What is most often NULL comes last.
SELECT line, position, revision, manifest, state, status,
	signature, message, detail, bisection, boundary,
	nullif(twin_status, 'pass') AS twin_status, twin_signature, twin_message, of_twin
FROM sightings
WHERE run = ?

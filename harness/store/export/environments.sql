-- Each manifest of each run under its label, and the case if it served only one.
SELECT run, label, manifest, iif(min(number) = max(number), revision, NULL) AS revision
FROM sightings
WHERE manifest IS NOT NULL
GROUP BY run, position, manifest
ORDER BY run, position, manifest

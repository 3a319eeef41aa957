SELECT DISTINCT manifest FROM sightings WHERE manifest IS NOT NULL ORDER BY manifest

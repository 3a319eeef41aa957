-- Both are NULL in the results that were stored before.
ALTER TABLE results ADD COLUMN failure INTEGER REFERENCES texts; -- outcome_failure_to_json()
ALTER TABLE results ADD COLUMN job_hash TEXT;

-- Its first night came where there were signs of earlier ones.
ALTER TABLE night_tracks ADD COLUMN history_lost INTEGER NOT NULL DEFAULT 0;

-- Both are NULL unless the case is a suite. A summary only repeats the worst state of its tests.
ALTER TABLE night_results ADD COLUMN tests_run INTEGER;
ALTER TABLE night_results ADD COLUMN is_summary INTEGER;

CREATE TABLE tests (
	id INTEGER PRIMARY KEY,
	track TEXT NOT NULL,
	suite TEXT NOT NULL, -- the name of its case
	node TEXT NOT NULL,
	UNIQUE (track, suite, node)
);

-- The nights on which each test of a suite has a result.
CREATE TABLE suite_nights (
	run INTEGER NOT NULL REFERENCES nights,
	track TEXT NOT NULL,
	suite TEXT NOT NULL,
	PRIMARY KEY (track, suite, run)
) WITHOUT ROWID;

-- One result of a test on all of those nights from `first` to `last`, so that a quiet night adds
-- no rows. The other columns are as in night_results.
CREATE TABLE test_spans (
	test INTEGER NOT NULL REFERENCES tests,
	first INTEGER NOT NULL,
	last INTEGER NOT NULL,
	seconds REAL NOT NULL, -- on the last night
	state TEXT NOT NULL,
	regression INTEGER NOT NULL,
	known INTEGER NOT NULL,
	detail TEXT,
	since INTEGER NOT NULL,
	causes TEXT NOT NULL,
	bisection INTEGER,
	unexplained TEXT,
	pending INTEGER NOT NULL,
	signature TEXT,
	message TEXT, -- on the first night, as is the failure
	failure INTEGER REFERENCES texts, -- outcome_to_json()
	PRIMARY KEY (test, first)
) WITHOUT ROWID;

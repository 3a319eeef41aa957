-- A metric may be 0 or less. Before this column, 0 meant that the case reported none.
ALTER TABLE results ADD COLUMN has_metric INTEGER NOT NULL DEFAULT 0;
UPDATE results SET has_metric = 1 WHERE metric > 0;

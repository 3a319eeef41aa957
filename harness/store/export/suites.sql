SELECT DISTINCT number FROM shown_suites

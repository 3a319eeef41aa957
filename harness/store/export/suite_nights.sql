SELECT run, track, suite, number FROM shown_suites ORDER BY run, track, suite

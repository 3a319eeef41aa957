#include "store/tests.h"

#include "formats/records/outcome_json.h"

#define SPAN_COLUMNS FINDING_COLUMNS ", signature"

static const char extend_span[] =
	"UPDATE test_spans SET last = ?2, seconds = ?3 WHERE test = ?1"
	" AND last = (SELECT max(run) FROM tests JOIN suite_nights USING (track, suite)"
	"  WHERE id = ?1 AND run < ?2)"
	" AND (" SPAN_COLUMNS ") IS (?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13) RETURNING test";

static const char begin_span[] =
	"INSERT INTO test_spans (test, first, last, seconds, " SPAN_COLUMNS ")"
	" VALUES (?1, ?2, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)";

static gint64 find_test(Transaction *transaction, const NightResult *result)
{
	const char *find = "SELECT id FROM tests WHERE track = ? AND suite = ? AND node = ?";
	const char *add = "INSERT INTO tests (track, suite, node) VALUES (?, ?, ?) RETURNING id";
	const SqlValue *key = SQL_VALUES(sql_text(result->track->name), sql_text(result->name),
					 sql_text(result->test));
	gint64 id = transaction_run(transaction, find, key);

	return id ? id : transaction_run(transaction, add, key);
}

static void put_failure(Transaction *transaction, gint64 test, gint64 run, const Outcome *failure)
{
	g_autoptr(json_t) json = outcome_to_json(failure);
	g_autofree char *text = json_to_text(json, JSON_COMPACT);
	gint64 stored = transaction_put_text(transaction, text);

	transaction_run(
		transaction,
		"UPDATE test_spans SET message = ?, failure = ? WHERE test = ? AND first = ?",
		SQL_VALUES(sql_text(outcome_summary(failure)), sql_reference(stored),
			   sql_integer(test), sql_integer(run)));
}

void store_put_test(Transaction *transaction, gint64 run, const NightResult *result,
		    const char *causes)
{
	const Outcome *failure = result->outcome;
	gint64 test = find_test(transaction, result);
	const SqlValue *values = SQL_VALUES(
		sql_integer(test), sql_integer(run), sql_real(result->seconds),
		sql_text(night_state_name(result->state)), sql_integer(result->regression),
		sql_integer(result->known), sql_text(result->detail), sql_integer(result->since),
		sql_text(causes), sql_reference(result->bisection), sql_text(result->unexplained),
		sql_integer(result->pending), sql_text(failure ? failure->signature : NULL));

	transaction_run(transaction,
			"INSERT OR IGNORE INTO suite_nights (run, track, suite) VALUES (?, ?, ?)",
			SQL_VALUES(sql_integer(run), sql_text(result->track->name),
				   sql_text(result->name)));
	if (transaction_run(transaction, extend_span, values))
		return;
	transaction_run(transaction, begin_span, values);
	if (failure)
		put_failure(transaction, test, run, failure);
}

#include "base/error.h"
#include "base/json.h"
#include "formats/records/outcome_json.h"

static void test_round_trip(void)
{
	g_autoptr(GPtrArray) chain = exception_chain_new();

	exception_add_frame(exception_chain_add(chain, "E", "x"),
			    &(StackFrame){ "a.py", 3, "f", "a" });
	exception_chain_add(chain, "KeyError", "'k'")->is_cause = TRUE;

	const Outcome full = {
		STATUS_FAIL,
		.started = TRUE,
		.signature = "E: x",
		.reason = "why",
		.kind = FAILURE_EXCEPTION,
		.by_pattern = TRUE,
		.in_check = TRUE,
		.exceptions = chain,
		.missing_module = "a.b",
		.exit_status = -1,
		.signal = 6,
		.seconds = 1.5,
		.peak_memory = 1LL << 40,
		.metric = -0.25,
		.has_metric = TRUE,
		.cold = TRUE,
		.log = "log\n",
		.traceback = (char *[]){ NULL },
		.loaded = (char *[]){ "a", "b", NULL },
		.host_hash = "abc",
	};
	const Outcome bare = { .status = STATUS_UNTESTABLE, .no_program = TRUE };
	const Outcome *const outcomes[] = { &full, &bare };

	for (size_t i = 0; i < G_N_ELEMENTS(outcomes); i++) {
		g_autoptr(json_t) json = outcome_to_json(outcomes[i]);
		g_autoptr(Outcome) copy = outcome_from_json(json, NULL);
		g_autoptr(json_t) again = outcome_to_json(copy);

		g_assert_true(json_equal(json, again));
		g_assert_cmpint(copy->kind, ==, outcomes[i]->kind);
		g_assert_cmpint(copy->no_program, ==, outcomes[i]->no_program);
		g_assert_cmpint(copy->in_check, ==, outcomes[i]->in_check);
		g_assert_cmpstr(copy->missing_module, ==, outcomes[i]->missing_module);
		g_assert_cmpint(copy->exceptions == NULL, ==, outcomes[i]->exceptions == NULL);
		g_assert_cmpint(copy->started, ==, outcomes[i]->started);
		g_assert_cmpint(copy->peak_memory, ==, outcomes[i]->peak_memory);
		g_assert_cmpint(copy->traceback == NULL, ==, outcomes[i]->traceback == NULL);
	}
}

static void test_record_without_fields(void)
{
	static const struct {
		const char *signature, *reason;
		FailureKind kind;
		gboolean by_pattern;
		const char *missing;
	} records[] = {
		{ "timeout", "timed out after 2.0 s", .kind = FAILURE_TIMEOUT },
		{ "timeout", "Timeout (0:00:01)!", .kind = FAILURE_TIMEOUT },
		{ "signal SIGSEGV", "killed by signal SIGSEGV", .kind = FAILURE_SIGNAL },
		{ "Check failed", "killed by signal SIGABRT", FAILURE_SIGNAL, .by_pattern = TRUE },
		{ "exit status 3: no", "exit status 3: no", .kind = FAILURE_EXIT_STATUS },
		{ "reported as bad", .kind = FAILURE_UNKNOWN },
		{ "KeyError: 'a'", "KeyError: 'a'", .kind = FAILURE_EXCEPTION },
		{ "named", "ModuleNotFoundError: No module named 'a.b'", FAILURE_EXCEPTION, TRUE,
		  "a.b" },
		{ "PackageNotFoundError: a-b", "importlib.metadata.PackageNotFoundError: a-b",
		  FAILURE_EXCEPTION, .missing = "a-b" },
		{ "x", "PackageNotFoundError: No package metadata was found for a-b",
		  FAILURE_EXCEPTION, TRUE, "a-b" },
		{ "x", "DistributionNotFound: The 'a>=1' distribution was not found",
		  FAILURE_EXCEPTION, TRUE, "a" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(records); i++) {
		g_autoptr(json_t) json =
			json_pack("{s:s, s:s, s:s?}", "status", "fail", "signature",
				  records[i].signature, "reason", records[i].reason);
		g_autoptr(Outcome) outcome = outcome_from_json(json, NULL);

		g_assert_cmpint(outcome->kind, ==, records[i].kind);
		g_assert_cmpint(outcome->by_pattern, ==, records[i].by_pattern);
		g_assert_cmpstr(outcome->missing_module, ==, records[i].missing);
		g_assert_cmpint(outcome_lacks_package(outcome), ==, records[i].missing != NULL);
	}
}

static void test_refusal(void)
{
	const char *const texts[] = { "[]", "{\"status\": \"maybe\"}", "{\"status\": \"fail\"}" };

	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
		g_autoptr(json_t) json = json_loads(texts[i], 0, NULL);
		g_autoptr(GError) error = NULL;

		g_assert_null(outcome_from_json(json, &error));
		g_assert_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/outcome-json/round-trip", test_round_trip);
	g_test_add_func("/outcome-json/refusal", test_refusal);
	g_test_add_func("/outcome-json/without-fields", test_record_without_fields);
	return g_test_run();
}

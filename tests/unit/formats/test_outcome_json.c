#include "base/error.h"
#include "base/json.h"
#include "formats/records/outcome_json.h"

static void test_round_trip(void)
{
	const Outcome full = {
		STATUS_FAIL,
		.started = TRUE,
		.signature = "E: x",
		.reason = "why",
		.exit_status = -1,
		.signal = 6,
		.seconds = 1.5,
		.peak_memory = 1LL << 40,
		.metric = 0.25,
		.cold = TRUE,
		.log = "log\n",
		.traceback = (char *[]){ NULL },
		.loaded = (char *[]){ "a", "b", NULL },
		.host_hash = "abc",
	};
	const Outcome bare = { .status = STATUS_UNTESTABLE };
	const Outcome *const outcomes[] = { &full, &bare };

	for (size_t i = 0; i < G_N_ELEMENTS(outcomes); i++) {
		g_autoptr(json_t) json = outcome_to_json(outcomes[i]);
		g_autoptr(Outcome) copy = outcome_from_json(json, NULL);
		g_autoptr(json_t) again = outcome_to_json(copy);

		g_assert_true(json_equal(json, again));
		g_assert_cmpint(copy->started, ==, outcomes[i]->started);
		g_assert_cmpint(copy->peak_memory, ==, outcomes[i]->peak_memory);
		g_assert_cmpint(copy->traceback == NULL, ==, outcomes[i]->traceback == NULL);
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
	return g_test_run();
}

#include "formats/records/tests_json.h"

#include "base/json.h"
#include "formats/records/outcome_json.h"

/* A row and not an object, since a suite may have tens of thousands. */
enum {
	ID,
	STATE,
	SECONDS,
	FAILURE
};

json_t *tests_to_json(const TestResults *tests)
{
	if (!tests)
		return json_null();

	json_t *rows = json_array();
	for (guint i = 0; i < tests->all->len; i++) {
		const TestResult *result = tests->all->pdata[i];
		json_t *row = json_pack("[o, s, f]", json_text(result->id),
					test_state_name(result->state), result->seconds);

		if (result->failure)
			json_array_append_new(row, outcome_to_json(result->failure));
		json_array_append_new(rows, row);
	}
	return json_pack("{s:b, s:o}", "partial", tests->partial, "results", rows);
}

TestResults *tests_from_json(const json_t *json)
{
	if (!json_is_object(json))
		return NULL;

	TestResults *tests = tests_new(json_is_true(json_object_get(json, "partial")));
	const json_t *rows = json_object_get(json, "results");

	for (size_t i = 0; i < json_array_size(rows); i++) {
		const json_t *row = json_array_get(rows, i);
		const char *id = json_string_value(json_array_get(row, ID));
		TestState state =
			test_state_from_name(json_string_value(json_array_get(row, STATE)));
		Outcome *failure = id && state == TEST_FAILED
					   ? outcome_from_json(json_array_get(row, FAILURE), NULL)
					   : NULL;

		if (id && (failure || state != TEST_FAILED))
			tests_add(tests, id, state, json_number_value(json_array_get(row, SECONDS)),
				  failure);
	}
	return tests;
}

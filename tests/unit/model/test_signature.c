#include "model/signature.h"

static const struct make_case {
	const char *label, *type, *message, *signature;
} make_cases[] = {
	{ "no-message", "AssertionError", " \n", "AssertionError" },
	{ "first-line", "a.b.Error", "\n\n  one\ntwo", "Error: one" },
	{ "address", "TypeError", "cannot convert <object object at 0x7f12ab> in process 812",
	  "TypeError: cannot convert <object object at 0x...> in process N" },
	{ "numbers", "E", "std -1.5e-09 of f32[32,96], v2 1.2.3", "E: std N of f32[N,N], v2 N" },
	{ "generated-name", "E", "[Op:__inference_step_1234]", "E: [Op:__inference_step_N]" },
	{ "quoted-name", "E", "No module named 'lib_2.v1'", "E: No module named 'lib_2.v1'" },
	{ "path", "E", "no 'x' in 'y' (/env/lib/python3.9/y.py)", "E: no 'x' in 'y' (<path>)" },
	{ "device", "E", "on /job:worker/task:0", "E: on /job:worker/task:N" },
	{ "temporary", "E", "no 'tmpab_1cdef.csv'", "E: no '<temp>.csv'" },
	{ "uuid", "E", "id 123e4567-e89b-12d3-a456-426614174000 or 9fceb02d0ae5",
	  "E: id <id> or <id>" },
	{ "function-node", "E", "{{function_node __wrapped__Next}} failed", "E: failed" },
	{ "user-code", "E", "in user code:\n\n    File \"a.py\"\n\n    ValueError: no\n",
	  "E: ValueError: no" },
	{ "graph", "E", "Graph execution error:\n\nNode: 'r'\nambiguous\n\t [[{{node r}}]]",
	  "E: ambiguous" },
	{ "not-utf8", "E", "a\xff", "E: a\uFFFD" },
};

static void test_make(const void *data)
{
	const struct make_case *c = data;
	g_autofree char *signature = signature_of_exception(c->type, c->message);

	g_assert_cmpstr(signature, ==, c->signature);
}

static const struct match_case {
	const char *label;
	gboolean same;
	const char *a, *b;
} match_cases[] = {
	{ "equal", TRUE, "signal SIGABRT", "signal SIGABRT" },
	{ "word-added", TRUE, "TypeError: Descriptors cannot not be created directly.",
	  "TypeError: Descriptors cannot be created directly." },
	{ "path-appended", TRUE, "ImportError: cannot import name 'x' from 'y'",
	  "ImportError: cannot import name 'x' from 'y' (<path>)" },
	{ "hint-appended", TRUE, "E: failed to connect to all addresses",
	  "E: failed to connect to all addresses; last error: UNKNOWN: ipv4:N:N" },
	{ "name-changed-in-a-long-message", TRUE,
	  "E: this call can only refer to automatic axes of the mesh, so reshard instead or change "
	  "how you build it. Got spec=PartitionSpec('data',) on N devices",
	  "E: this call can only refer to automatic axes of the mesh, so reshard instead or change "
	  "how you build it. Got spec=P('data',) on N devices" },
	{ "quotation-changed-in-a-long-message", FALSE,
	  "E: this call can only refer to automatic axes of the mesh, so reshard instead or change "
	  "how you build it. Got spec=P('data',) on N devices",
	  "E: this call can only refer to automatic axes of the mesh, so reshard instead or change "
	  "how you build it. Got spec=P('model',) on N devices" },
	{ "type-module", TRUE, "errors_impl.UnavailableError: down", "UnavailableError: down" },
	{ "qualified", TRUE, "TypeError: __init__() got an unexpected keyword argument 'app'",
	  "TypeError: Client.__init__() got an unexpected keyword argument 'app'" },
	{ "list-grew", TRUE, "TypeError: isinstance() arg N must be a type or tuple of types",
	  "TypeError: isinstance() arg N must be a type, a tuple of types, or a union" },
	{ "quotes", TRUE, "E: Can't find `x`", "E: cannot find 'x'" },
	{ "set", TRUE, "E: lacks {'a', 'b', 'c'} here", "E: lacks {'c', 'a', 'b'} here" },
	{ "other-wrapper", TRUE, "E: x, raised as F: y", "E: x, raised as G: z" },
	{ "wrapper-alone", TRUE, "E: x, raised as F: y", "F: y" },
	{ "other-root", FALSE, "E: x, raised as F: y", "E: z, raised as F: y" },
	{ "swapped", FALSE, "E: expected int, got float", "E: expected float, got int" },
	{ "module", FALSE, "E: No module named 'a'", "E: No module named 'b'" },
	{ "submodule", FALSE, "E: No module named 'a'", "E: No module named 'a.b'" },
	{ "attribute", FALSE, "E: module 'm' has no attribute 'x'",
	  "E: module 'm' has no attribute 'y'" },
	{ "key", FALSE, "KeyError: 'a'", "KeyError: 'b'" },
	{ "type", FALSE, "TypeError: bad input", "ValueError: bad input" },
	{ "bare", FALSE, "AssertionError", "AssertionError: wrong result" },
	{ "word-exchanged", FALSE, "E: expected all tensors to be on the same device",
	  "E: expected all tensors to be on the same stream" },
	{ "name-added", FALSE, "E: cannot convert the value to tensor",
	  "E: cannot convert the float32 value to tensor" },
	{ "operator", FALSE, "E: assert N == N", "E: assert N != N" },
	{ "other-class", FALSE, "E: A.f() takes no arguments", "E: B.f() takes no arguments" },
	{ "other-details", FALSE, "E: could not load library: libtpu",
	  "E: could not load library: libcuda" },
	{ "signal", FALSE, "signal SIGABRT", "signal SIGSEGV" },
	{ "status", FALSE, "exit status 1", "exit status 2" },
	{ "none", FALSE, "timeout", NULL },
};

static void test_match(const void *data)
{
	const struct match_case *c = data;

	g_assert_cmpint(signature_matches(c->a, c->b), ==, c->same);
	g_assert_cmpint(signature_matches(c->b, c->a), ==, c->same);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(make_cases); i++) {
		g_autofree char *path = g_strconcat("/signature/make/", make_cases[i].label, NULL);

		g_test_add_data_func(path, &make_cases[i], test_make);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(match_cases); i++) {
		g_autofree char *path =
			g_strconcat("/signature/match/", match_cases[i].label, NULL);

		g_test_add_data_func(path, &match_cases[i], test_match);
	}
	return g_test_run();
}

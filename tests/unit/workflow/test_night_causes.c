#include "workflow/nightly/causes.h"

static Change *alpha_change(const char *from, const char *to)
{
	g_autoptr(Package) before = package_new(KIND_PYPI, "alpha", from);
	g_autoptr(Package) after = package_new(KIND_PYPI, "alpha", to);

	return change_new(before, after);
}

/* One more case that alpha 4 broke. `pin` may be NULL. */
static const NightCause *add_case(Night *night, const char *pin, gboolean verified)
{
	g_autoptr(Bisection) bisection = bisection_new();

	cause_add_blame(bisection_add_cause(bisection))->change = alpha_change("3", "4");
	if (pin)
		g_ptr_array_add(bisection->pins, alpha_change("6", pin));
	bisection->pins_verified = verified;
	nightly_take_causes(night, night_add_result(night), bisection);
	g_assert_cmpuint(night->causes->len, ==, 1);
	return night->causes->pdata[0];
}

static const char *pin_of(const NightCause *cause)
{
	g_assert_cmpuint(cause->pins->len, ==, 1);
	return ((const Change *)cause->pins->pdata[0])->to->version;
}

static void test_a_verified_pin_wins(void)
{
	g_autoptr(Night) night = night_new();
	const NightCause *cause = add_case(night, NULL, FALSE);

	g_assert_cmpstr(pin_of(add_case(night, "1", FALSE)), ==, "1");
	g_assert_false(cause->pins_seen);
	g_assert_cmpstr(pin_of(add_case(night, "3", TRUE)), ==, "3");
	g_assert_cmpstr(pin_of(add_case(night, "2", TRUE)), ==, "3");
	g_assert_cmpstr(pin_of(add_case(night, NULL, FALSE)), ==, "3");
	g_assert_true(cause->pins_seen);
	g_assert_false(cause->pins_verified);
}

static void test_verified_for_all(void)
{
	g_autoptr(Night) night = night_new();

	add_case(night, "3", TRUE);
	g_assert_true(add_case(night, "3", TRUE)->pins_verified);
	g_assert_false(add_case(night, "2", TRUE)->pins_verified);
}

static void test_a_pin_that_adds_to_another_wins(void)
{
	g_autoptr(Night) night = night_new();
	g_autoptr(Bisection) wider = bisection_new();
	g_autoptr(Package) beta = package_new(KIND_PYPI, "beta", "1");

	add_case(night, "3", TRUE);
	cause_add_blame(bisection_add_cause(wider))->change = alpha_change("3", "4");
	g_ptr_array_add(wider->pins, alpha_change("6", "3"));
	g_ptr_array_add(wider->pins, change_new(NULL, beta));
	wider->pins_verified = TRUE;
	nightly_take_causes(night, night_add_result(night), wider);

	const NightCause *cause = add_case(night, "3", TRUE);

	g_assert_cmpuint(cause->pins->len, ==, 2);
	g_assert_false(cause->pins_verified);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/night-causes/a-verified-pin-wins", test_a_verified_pin_wins);
	g_test_add_func("/night-causes/verified-for-all", test_verified_for_all);
	g_test_add_func("/night-causes/wider-pin", test_a_pin_that_adds_to_another_wins);
	return g_test_run();
}

#include "base/error.h"
#include "shop.h"

#define CATALOGUE                         \
	"app 1 2 lib\n"                   \
	"app 2 6 lib\n"                   \
	"app 3 8 lib>=3\n"                \
	"lib 1 1\n"                       \
	"lib 2 5\n"                       \
	"lib 3 7\n"                       \
	"lib 4 20\n"                      \
	"strict 1 3 lib<2 tool\n"         \
	"tool 1 1\n"                      \
	"tool 2 4 +yanked\n"              \
	"tool 3 15\n"                     \
	"orphan 1 3 withdrawn tool\n"     \
	"early 1 3 lib>=4\n"              \
	"native 1 1 +source\n"            \
	"native 2 2 +source\n"            \
	"native 2 2 +tag=cp27-none-any\n" \
	"twin 1 1\n"                      \
	"twin 1+cpu 1\n"

#define JANUARY(day) (G_GINT64_CONSTANT(1609459199) + (day)*G_GINT64_CONSTANT(86400))

static const struct prepare_case {
	const char *label;
	const char *given[2];
	const char *prepared[2]; /* none: it fails with `code` */
	const char *says;        /* in the first one's notes, or in the error */
	enum lastgood_error code;
	const char *manner, *needed;
	gboolean snapshot;
} prepare_cases[] = {
	{ "complete", { "app==1 lib==4" }, .prepared = { "app==1 lib==4" } },
	{ "yanked-pin", { "tool==2" }, .prepared = { "tool==2" } },
	{ "fills-by-date", { "app==2" }, { "app==2 lib==2*" }, .says = "as of 2021-01-06: lib 2" },
	{ "dates-from-json-api", { "app==2" }, { "app==2 lib==2*" }, .manner = "html" },
	{ "no-dates", { "app==2" }, { "app==2 lib==4*" }, "without a date", .manner = "bare" },
	{ "same-at-both-ends",
	  { "app==2", "app==1" },
	  .prepared = { "app==2 lib==1*", "app==1 lib==1*" } },
	{ "forced-apart",
	  { "app==1", "app==3" },
	  .prepared = { "app==1 lib==1*", "app==3 lib==3*" } },
	{ "pins-conflict", { "lib==2 strict==1" }, .prepared = { "lib==2 strict==1 tool==1*" } },
	{ "needs-a-later-release",
	  { "early==1" },
	  { "early==1 lib==4*" },
	  .says = "without a date" },
	{ "unfillable",
	  { "orphan==1" },
	  { "orphan==1 tool==1*" },
	  .says = "withdrawn, which could not" },
	{ "source-only", { "native==1" }, .prepared = { "native==1" } },
	{ "foreign-wheel",
	  { "native==2" },
	  .says = "native 2 has no wheel",
	  .code = LASTGOOD_ERROR_UNAVAILABLE },
	{ "local-version", { "lib==2+cuda" }, { "lib==2" }, .says = "stands in" },
	{ "local-variant-exists",
	  { "twin==1", "twin==1+cpu" },
	  .prepared = { "twin==1", "twin==1+cpu" } },
	{ "editable",
	  { "-e:lib==2 twin==1" },
	  { "twin==1" },
	  .says = "lib 2 is an editable install whose folder is not here, and is left out" },
	{ "unknown-name",
	  { "lob==1" },
	  .says = "no package named 'lob'",
	  .code = LASTGOOD_ERROR_INPUT },
	{ "unknown-version",
	  { "lib==2.5" },
	  .says = "nearest are 2 and 3",
	  .code = LASTGOOD_ERROR_INPUT },
	{ "unknown-in-snapshot",
	  { "lib==1 private==1" },
	  { "lib==1" },
	  "private 1 is on no index",
	  .snapshot = TRUE },
	{ "wrong-index",
	  { "a==1 b==1 c==1 d==1 e==1" },
	  .says = "5 of 5",
	  .code = LASTGOOD_ERROR_INPUT,
	  .snapshot = TRUE },
	{ "closure",
	  { "app==1 lib==1 native==2 private==1" },
	  { "app==1 lib==1" },
	  "only the 2 of its 4",
	  .needed = "app" },
	{ "closure-of-both",
	  { "lib==1 native==1 strict==1 tool==1", "lib==3 strict==1 tool==3" },
	  { "lib==1 strict==1 tool==1", "lib==3 strict==1 tool==3" },
	  .needed = "strict" },
	{ "needed-is-absent", { "lib==1 tool==1" }, { "lib==1 tool==1" }, .needed = "app" },
	{ "not-a-python", { "python==banana" }, .says = "banana", .code = LASTGOOD_ERROR_INPUT },
	{ "401",
	  { "lib==1" },
	  .says = "credentials",
	  .code = LASTGOOD_ERROR_INFRASTRUCTURE,
	  .manner = "401" },
	{ "403",
	  { "lib==1" },
	  .says = "credentials",
	  .code = LASTGOOD_ERROR_INFRASTRUCTURE,
	  .manner = "403" },
	{ "429",
	  { "lib==1" },
	  .says = "429",
	  .code = LASTGOOD_ERROR_INFRASTRUCTURE,
	  .manner = "429" },
	{ "503",
	  { "lib==1" },
	  .says = "503",
	  .code = LASTGOOD_ERROR_INFRASTRUCTURE,
	  .manner = "503" },
};

static void assert_says(const char *text, const char *part)
{
	if (part && !strstr(text, part))
		g_error("'%s' is not in: %s", part, text);
}

/* Each pin that was given is either still there, or recorded as left out. */
static void assert_accounted_for(const Manifest *given, const Manifest *prepared)
{
	for (guint i = 0; i < given->packages->len; i++) {
		const Package *pin = given->packages->pdata[i];

		if (pin->kind == KIND_PYPI && !manifest_find(prepared, pin->kind, pin->name))
			g_assert_nonnull(manifest_find_omission(prepared, pin->kind, pin->name));
	}
}

static void test_prepare(const void *data)
{
	const struct prepare_case *c = data;
	g_autoptr(Shop) shop = shop_open(CATALOGUE);
	g_autoptr(GPtrArray) given = g_ptr_array_new_with_free_func((GDestroyNotify)manifest_unref);
	g_autoptr(GError) error = NULL;

	if (c->manner)
		shop_switch(shop, c->manner);
	for (size_t i = 0; i < 2 && c->given[i]; i++) {
		Manifest *manifest = pins_parse(c->given[i]);

		manifest->partial = !c->snapshot;
		manifest_put(manifest, package_new(KIND_VARIABLE, "XLA_FLAGS", "--fast"));
		manifest_put(manifest, package_new(KIND_DEB, "libc6", "2.35"));
		g_ptr_array_add(given, manifest);
	}

	g_autoptr(GPtrArray) prepared = resolver_prepare(
		shop->resolver, given, (const char *[]){ c->needed, NULL }, &error);
	if (!c->prepared[0]) {
		g_assert_error(error, LASTGOOD_ERROR, (int)c->code);
		assert_says(error->message, c->says);
		return;
	}
	g_assert_no_error(error);
	for (guint i = 0; i < prepared->len; i++) {
		g_autofree char *pins = pins_format(prepared->pdata[i]);

		g_assert_cmpstr(pins, ==, c->prepared[i]);
		g_assert_nonnull(manifest_python(prepared->pdata[i]));
		g_assert_nonnull(manifest_find(prepared->pdata[i], KIND_VARIABLE, "XLA_FLAGS"));
		g_assert_null(manifest_find(prepared->pdata[i], KIND_DEB, "libc6"));
		assert_accounted_for(given->pdata[i], prepared->pdata[i]);
	}

	g_autofree char *notes = notes_format(prepared->pdata[0]);
	assert_says(notes, c->says);
}

static const struct resolve_case {
	const char *label, *manner, *requirement;
	gint64 when;
	const char *pins; /* NULL: it is refused as INPUT */
} resolve_cases[] = {
	{ "now", "json", "app", 0, "app==3 lib==4" },
	{ "on-the-day", "json", "app", JANUARY(6), "app==2 lib==2" },
	{ "the-day-before", "json", "app", JANUARY(5), "app==1 lib==2" },
	{ "json-api", "html", "app", JANUARY(5), "app==1 lib==2" },
	{ "no-times", "bare", "app", JANUARY(5), NULL },
	{ "freshly-yanked", "json", "tool", JANUARY(4), "tool==2" },
	{ "long-yanked", "json", "tool", JANUARY(14), "tool==1" },
	{ "unknown", "json", "lob", 0, NULL },
};

static void test_resolve(const void *data)
{
	const struct resolve_case *c = data;
	g_autoptr(Shop) shop = shop_open(CATALOGUE);
	g_autoptr(GError) error = NULL;

	shop_switch(shop, c->manner);

	g_autoptr(Manifest) manifest = resolver_resolve(
		shop->resolver, (const char *[]){ c->requirement, NULL }, c->when, NULL, &error);
	if (!c->pins) {
		g_assert_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT);
		return;
	}
	g_assert_no_error(error);

	g_autofree char *pins = pins_format(manifest);
	g_assert_cmpstr(pins, ==, c->pins);
}

static void test_newest(void)
{
	g_autoptr(Shop) shop = shop_open(CATALOGUE);
	g_autoptr(Manifest) old = pins_parse("app==1 lib==1 tool==1");
	g_autoptr(GError) error = NULL;
	g_autoptr(Manifest) newest = resolver_newest(shop->resolver, old, &error);

	g_assert_no_error(error);

	g_autofree char *pins = pins_format(newest);
	g_assert_cmpstr(pins, ==, "app==3 lib==4 tool==3");
}

static void test_listing_is_retried(void)
{
	g_autoptr(Shop) shop = shop_open(CATALOGUE);
	g_autoptr(GError) error = NULL;

	shop_switch(shop, "flaky");

	g_autoptr(GPtrArray) releases = resolver_list_releases(
		shop->resolver, &(Package){ .kind = KIND_PYPI, .name = "Tool" }, &error);
	g_assert_no_error(error);
	g_assert_cmpuint(releases->len, ==, 3);
	g_assert_true(((const Release *)releases->pdata[1])->yanked);
}

static void test_refused_listing(const void *manner)
{
	g_autoptr(Shop) shop = shop_open(CATALOGUE);
	g_autoptr(GError) error = NULL;

	const Package tool = { .kind = KIND_PYPI, .name = "tool" };
	shop_switch(shop, manner);
	g_assert_null(resolver_list_releases(shop->resolver, &tool, &error));
	g_assert_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INFRASTRUCTURE);
}

int main(int argc, char **argv)
{
	shop_init(&argc, &argv);
	ADD_TABLE("/prepare", prepare_cases, test_prepare);
	ADD_TABLE("/resolve", resolve_cases, test_resolve);
	g_test_add_func("/newest", test_newest);
	g_test_add_func("/releases/retried", test_listing_is_retried);
	g_test_add_data_func("/releases/401", "401", test_refused_listing);
	g_test_add_data_func("/releases/403", "403", test_refused_listing);
	g_test_add_data_func("/releases/503", "503", test_refused_listing);
	return g_test_run();
}

#include "../table.h"
#include "base/git/library.h"
#include "formats/python/hunks.h"

static GPtrArray *cut(const char *before, const char *after)
{
	g_autoptr(GBytes) old = before ? g_bytes_new(before, strlen(before)) : NULL;
	g_autoptr(GBytes) new = after ? g_bytes_new(after, strlen(after)) : NULL;
	GPtrArray *hunks = hunk_list_new();

	g_assert_true(hunks_add_file(hunks, "a/b.py", old, new, NULL));
	return hunks;
}

#define FAR "\n\n\n\n\n"

/* Each hunk as its function, and after a colon the names that it defines or undefines. */
static const struct row {
	const char *label, *before, *after, *hunks;
} rows[] = {
	{ "method", "class A:\n  def f(s):\n    return 1\n",
	  "class A:\n  def f(s):\n    return 2\n", "A.f:" },
	{ "nested", "async def f():\n\tdef g():\n\t\tx\n", "async def f():\n\tdef g():\n\t\ty\n",
	  "f.g:" },
	{ "after-function", "def f():\n  pass\nx = 1\n", "def f():\n  pass\nx = 2\n", "-:" },
	{ "decorator", "@a\ndef f():\n  pass\n", "@b\ndef f():\n  pass\n", "f:" },
	{ "def-in-text", "def f():\n  t = '''\ndef g():\n'''\n  x\n",
	  "def f():\n  t = '''\ndef g():\n'''\n  y\n", "f:" },
	{ "crlf", "def f():\r\n  x\r\n", "def f():\r\n  y\r\n", "f:" },
	{ "signature", "def f(\n a," FAR " b,\n): pass\n", "def f(\n c," FAR " d,\n): pass\n",
	  "f:" },
	{ "far-apart", "def f():\n a" FAR " b\n", "def f():\n c" FAR " d\n", "f: f:" },
	{ "removed-together", "x\n@d\ndef f():\n a\nclass B:\n def g(s): pass\nN = 1\ny\n",
	  "x\ny\n", "f:f B.g:B,g -:N" },
	{ "import", "from m import a\n", "from m import a, b\n", "-:b" },
	{ "new-file", NULL, "def f(): pass\n", "-:b,f" },
};

static void test_row(const void *data)
{
	const struct row *row = data;
	g_autoptr(GPtrArray) hunks = cut(row->before, row->after);
	g_autoptr(GString) told = g_string_new(NULL);

	for (guint i = 0; i < hunks->len; i++) {
		const Hunk *hunk = hunks->pdata[i];
		g_autofree char *names = g_strjoinv(
			",", hunk->added.defines[0] ? hunk->added.defines : hunk->removed.defines);

		g_string_append_printf(told, "%s%s:%s", i ? " " : "",
				       hunk->function ? hunk->function : "-", names);
	}
	g_assert_cmpstr(told->str, ==, row->hunks);
}

static char *make_text(GRand *dice)
{
	static const char *const pieces[] = {
		"def f():\n", "class C:\n", "  def g(a,\n", "  b):\n",    "    x = 1\n",
		"@d\n",       "\n",         "'''\n",        "import m\n", "# c\r\n",
		"y = 2",      "\xff\n",     "def ",         "\\\n",
	};
	GString *text = g_string_new(NULL);

	for (int count = g_rand_int_range(dice, 0, 25); count > 0; count--)
		g_string_append(text, pieces[g_rand_int_range(dice, 0, G_N_ELEMENTS(pieces))]);
	return g_string_free(text, FALSE);
}

static void test_all_hunks_make_the_later_text(void)
{
	g_autoptr(GRand) dice = g_rand_new_with_seed(14);
	/* libgit2 is slow to start, and stays up while anyone uses it. */
	g_assert_true(git_start(NULL));

	for (int round = 0; round < 2000; round++) {
		g_autofree char *before = make_text(dice);
		g_autofree char *after = make_text(dice);
		g_autoptr(GPtrArray) hunks = cut(before, after);
		g_autoptr(GBytes) old = g_bytes_new(before, strlen(before));
		g_autoptr(GBytes) made = hunks_apply(hunks, "a/b.py", old);

		g_assert_cmpmem(g_bytes_get_data(made, NULL), g_bytes_get_size(made), after,
				strlen(after));
		for (guint i = 0; i < hunks->len; i++)
			g_assert_true(g_utf8_validate(((Hunk *)hunks->pdata[i])->diff, -1, NULL));
	}
	git_libgit2_shutdown();
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD_TABLE("/hunks", rows, test_row);
	g_test_add_func("/hunks/all-make-the-later-text", test_all_hunks_make_the_later_text);
	return g_test_run();
}

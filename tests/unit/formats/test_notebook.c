#include "base/json.h"
#include "formats/notebook/notebook.h"

static Notebook *parse_cell(const char *source, const char *output)
{
	g_autoptr(json_t) root = json_pack("{s:[{s:s, s:s, s:[s]}]}", "cells", "cell_type", "code",
					   "source", source, "outputs", output);
	g_autofree char *text = json_to_text(root, 0);
	g_autoptr(GError) error = NULL;
	Notebook *notebook = notebook_parse(text, "nb.ipynb", &error);

	g_assert_no_error(error);
	return notebook;
}

static char *join(GPtrArray *texts)
{
	g_ptr_array_add(texts, NULL);
	return g_strjoinv("|", (char **)texts->pdata);
}

static void test_install_lines(void)
{
	static const struct {
		const char *source;
		const char *requirements;
		const char *note; /* a part of it, or NULL if there is none */
	} rows[] = {
		{ "!pip install a b==1", "a|b==1", NULL },
		{ "! pip3 -q install -U 'a[x]>=1,<2' # b", "a[x]>=1,<2", NULL },
		{ "%pip install a \\\n    b > /dev/null 2>&1", "a|b", NULL },
		{ "pip install a &>log", "a", NULL },
		{ "!{sys.executable} -m pip install --target here a", "a", NULL },
		{ "!sudo A=1 /usr/bin/python3.10 -m pip install --root=x a", "a", NULL },
		{ "!uv pip install --system a; uv add b", "a|b", NULL },
		{ "!pip uninstall -y a && pip install b || pip list", "b", "'pip uninstall -y a'" },
		{ "!uv pip sync list.txt", "", "sync list.txt'" },
		{ "!apt-get -y remove a", "", "'apt-get -y remove a'" },
		{ "!pip install a==1 b\n!pip install A==2\n!pip install a", "A==2|b", NULL },
		{ "%%bash\n# it's\n(pip install a \\\n b) >log\npip install c", "a|b|c", NULL },
		{ "if x:\n    !pip install a", "a", NULL },
		{ "!pip install https://u:hunter2@example.org/a-1-py3-none-any.whl",
		  "a @ https://example.org/a-1-py3-none-any.whl", NULL },
		{ "!pip install a -f https://u:hunter2@example.org/", "a",
		  "'-f https://example.org/'" },
		{ "!pip install -qr list.txt a", "a", "'-r list.txt'" },
		{ "!pip install git+https://example.org/r.git", "", "r.git" },
		{ "!pip install -e . a=={v} b-1-py3-none-any.whl", "", "'a=={v}'" },
		{ "!pip install 'a", "", "close its quotes" },
		{ "%conda install a", "", "'conda install a'" },
		{ "%sql select", "", "%sql, which needs IPython" },
		{ "from google.colab import drive", "", "only Colab has" },
		{ "'''\n!pip install a\n'''\n# !pip install b\npip = 1\nls -= 1", "", NULL },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
		g_autoptr(Notebook) notebook = parse_cell(rows[i].source, "");
		g_autofree char *requirements = join(notebook->requirements);
		g_autofree char *notes = join(notebook->notes);

		g_test_message("%s", rows[i].source);
		g_assert_cmpstr(requirements, ==, rows[i].requirements);
		g_assert_true(rows[i].note ? strstr(notes, rows[i].note) != NULL : !*notes);
		g_assert_null(strstr(notes, "hunter2"));
		g_assert_null(strstr(notebook->script->str, "_magic_"));
	}
}

static void test_other_commands_stay(void)
{
	g_autoptr(Notebook) notebook =
		parse_cell("!cd a && pip install b | tail; echo 'pip; c'", "");

	g_assert_true(g_str_has_suffix(notebook->script->str,
				       "_magic_shell(\"cd a && true | tail; echo 'pip; c'\")\n"));
}

static void test_outputs_do_not_matter(void)
{
	g_autoptr(Notebook) fresh = parse_cell("1", "");
	g_autoptr(Notebook) used = parse_cell("1", "!pip install a");

	g_assert_cmpstr(fresh->script->str, ==, used->script->str);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/notebook/install-lines", test_install_lines);
	g_test_add_func("/notebook/other-commands-stay", test_other_commands_stay);
	g_test_add_func("/notebook/outputs-do-not-matter", test_outputs_do_not_matter);
	return g_test_run();
}

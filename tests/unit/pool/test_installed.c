#include "base/file.h"
#include "pool/installed.h"

/* The one package of a site-packages that is gone again, with its files read. */
static GPtrArray *read_record(const char *record)
{
	g_autofree char *site = g_dir_make_tmp(NULL, NULL);
	g_autofree char *path = g_build_filename(site, "a-1.dist-info", "RECORD", NULL);

	g_assert_true(file_write(path, record, -1, NULL));

	GPtrArray *list = installed_list(site);
	g_assert_cmpuint(list->len, ==, 1);
	installed_read_files(list->pdata[0]);
	g_assert_true(file_remove_tree(site, NULL));
	return list;
}

static void test_quoted_paths(void)
{
	g_autoptr(GPtrArray) list = read_record("plain.py,sha256=A,1\r\n"
						"\"one, two.txt\",sha256=B,20\r\n"
						"\"say \"\"hi\"\"\",sha256=C,300\r\n");
	const Installed *installed = list->pdata[0];

	g_assert_cmpuint(g_hash_table_size(installed->files), ==, 3);
	g_assert_cmpstr(g_hash_table_lookup(installed->files, "plain.py"), ==, "sha256=A");
	g_assert_cmpstr(g_hash_table_lookup(installed->files, "one, two.txt"), ==, "sha256=B");
	g_assert_cmpstr(g_hash_table_lookup(installed->files, "say \"hi\""), ==, "sha256=C");
	g_assert_cmpint(installed->bytes, ==, 321);
}

static void test_impossible_sizes(void)
{
	g_autoptr(GPtrArray) list = read_record("a,,-13\n"
						"b,,9223372036854775807\n"
						"c,,99999999999999999999\n"
						"d,,\n"
						"e,,7\n");
	const Installed *installed = list->pdata[0];

	g_assert_cmpuint(g_hash_table_size(installed->files), ==, 5);
	g_assert_cmpint(installed->bytes, ==, 7);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/installed/quoted-paths", test_quoted_paths);
	g_test_add_func("/installed/impossible-sizes", test_impossible_sizes);
	return g_test_run();
}

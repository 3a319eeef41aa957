#include "base/error.h"
#include "base/file.h"
#include "base/text_decode.h"

#include <sys/stat.h>
#include <unistd.h>

#define BYTES(literal) literal, sizeof(literal) - 1

static const struct decode_case {
	const char *label;
	const char *bytes;
	size_t size;
	const char *text; /* NULL: refused */
} decode_cases[] = {
	{ "empty", BYTES(""), "" },
	{ "line-ends", BYTES("x\r\ny\rz\n"), "x\ny\nz\n" },
	{ "marks", BYTES("\xef\xbb\xbfx\n\xef\xbb\xbfy"), "x\ny" },
	{ "inner-mark", BYTES("x\xef\xbb\xbf\r\xef\xbb\xbf\n"), "x\xef\xbb\xbf\n\n" },
	{ "only-a-mark", BYTES("\xff\xfe"), "" },
	{ "utf-16le", BYTES("\xff\xfex\0\r\0\n\0\xe9\0"), "x\né" },
	{ "utf-16be", BYTES("\xfe\xff\0x\0y"), "xy" },
	{ "utf-16-unmarked", BYTES("x\0y\0"), "xy" },
	{ "utf-32", BYTES("\xff\xfe\0\0x\0\0\0"), "x" },
	{ "latin-1", BYTES("caf\xe9"), "café" },
	{ "binary", BYTES("PK\3\4\0\0"), NULL },
	{ "cut-utf-16", BYTES("\xff\xfex\0y"), NULL },
};

static void test_decode(const void *data)
{
	const struct decode_case *c = data;
	g_autoptr(GError) error = NULL;
	g_autofree char *text = text_decode(c->bytes, c->size, &error);

	g_assert_cmpstr(text, ==, c->text);
	if (!c->text)
		g_assert_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT);
}

static void test_write_follows_link_and_keeps_mode(void)
{
	g_autofree char *root = g_dir_make_tmp(NULL, NULL);
	g_autofree char *path = g_build_filename(root, "new/folder/file", NULL);
	g_autofree char *link = g_build_filename(root, "link", NULL);
	struct stat status;

	g_assert_true(file_write(path, "old", -1, NULL));
	g_assert_no_errno(chmod(path, 0600));
	g_assert_no_errno(symlink(path, link));
	g_assert_true(file_write(link, "newer", 3, NULL));

	g_autofree char *text = file_read_text(path, NULL);
	g_assert_cmpstr(text, ==, "new");
	g_assert_no_errno(stat(path, &status));
	g_assert_cmpuint(status.st_mode & 0777, ==, 0600);
	g_assert_true(file_remove_tree(root, NULL));
}

static void test_remove_spares_link_targets(void)
{
	g_autofree char *root = g_dir_make_tmp(NULL, NULL);
	g_autofree char *tree = g_build_filename(root, "tree", NULL);
	g_autofree char *inner = g_build_filename(root, "tree/locked/file", NULL);
	g_autofree char *locked = g_build_filename(root, "tree/locked", NULL);
	g_autofree char *link = g_build_filename(root, "tree/link", NULL);
	g_autofree char *kept = g_build_filename(root, "outside/kept", NULL);

	g_assert_true(file_write(inner, "", 0, NULL) && file_write(kept, "", 0, NULL));
	g_assert_no_errno(symlink("../outside", link));
	g_assert_no_errno(chmod(locked, 0500));
	g_assert_true(file_remove_tree(tree, NULL));
	g_assert_false(g_file_test(tree, G_FILE_TEST_EXISTS));
	g_assert_true(g_file_test(kept, G_FILE_TEST_EXISTS));
	g_assert_true(file_remove_tree(tree, NULL));
	g_assert_true(file_remove_tree(root, NULL));
}

static void test_copy_keeps_every_byte(void)
{
	g_autofree char *root = g_dir_make_tmp(NULL, NULL);
	g_autofree char *from = g_build_filename(root, "from", NULL);
	g_autofree char *to = g_build_filename(root, "new/to", NULL);
	g_autoptr(GError) error = NULL;

	g_assert_false(file_copy(from, to, &error));
	g_assert_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INFRASTRUCTURE);
	for (gssize size = 0; size <= 3; size += 3) {
		g_autofree char *copied = NULL;
		gsize length;

		g_assert_true(file_write(from, "a\0b", size, NULL));
		g_assert_true(file_copy(from, to, NULL));
		g_assert_true(g_file_get_contents(to, &copied, &length, NULL));
		g_assert_cmpmem(copied, length, "a\0b", size);
	}
	g_assert_true(file_remove_tree(root, NULL));
}

static void test_read_names_the_path(void)
{
	g_autoptr(GError) error = NULL;

	g_assert_null(file_read_text("tests", &error));
	g_assert_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT);
	g_assert_true(g_str_has_prefix(error->message, "cannot read tests: "));
}

static void test_only_a_leading_tilde_is_home(void)
{
	g_autofree char *expected = g_build_filename(g_get_home_dir(), "src", NULL);
	g_autofree char *below = path_expand_home("~/src");
	g_autofree char *home = path_expand_home("~");
	g_autofree char *other = path_expand_home("~umpy/~/a");

	g_assert_cmpstr(below, ==, expected);
	g_assert_cmpstr(home, ==, g_get_home_dir());
	g_assert_cmpstr(other, ==, "~umpy/~/a");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(decode_cases); i++) {
		g_autofree char *path = g_strconcat("/file/decode/", decode_cases[i].label, NULL);

		g_test_add_data_func(path, &decode_cases[i], test_decode);
	}
	g_test_add_func("/file/write", test_write_follows_link_and_keeps_mode);
	g_test_add_func("/file/remove", test_remove_spares_link_targets);
	g_test_add_func("/file/copy", test_copy_keeps_every_byte);
	g_test_add_func("/file/read", test_read_names_the_path);
	g_test_add_func("/file/home", test_only_a_leading_tilde_is_home);
	return g_test_run();
}

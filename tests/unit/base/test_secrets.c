#include "base/secrets.h"

#define TWELVE "a1b2c3d4e5f6"

static const char *const variables[] = {
	"HF_TOKEN=value.of+1",   "SSH_KEY=/home/me/key1",   "CACHE_KEY=short1",
	"TOKENIZER=bert-base-1", "EOS_TOKEN=<|endoftext|>", NULL,
};

static void test_secrets_are_masked(void)
{
	static const char *const samples[][2] = {
		{ "see value.of+1.", "see ***." },
		{ "postgres://me:pw@db/x", "postgres://db/x" },
		{ "t='ghp_" TWELVE TWELVE TWELVE "'", "t='***'" },
		{ "--api-key=" TWELVE " -v", "--api-key=*** -v" },
		{ "Authorization: Bearer " TWELVE TWELVE, "Authorization: Bearer ***" },
		{ "-----BEGIN PRIVATE KEY-----\n" TWELVE TWELVE "\n" TWELVE TWELVE "\n-----END",
		  "***-----END" },
		{ "\xff value.of+1", "\xff ***" },
	};
	g_autoptr(GRegex) secrets = secrets_new(variables, NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
		g_autofree char *masked = secrets_mask(secrets, samples[i][0]);

		g_assert_cmpstr(masked, ==, samples[i][1]);
		g_assert_cmpuint(secrets_find(secrets, samples[i][0], strlen(samples[i][0])), ==,
				 1);
	}
	g_assert_cmpuint(secrets_find(secrets, "a\n\0\nvalue.of+1", 14), ==, 3);
}

/* Each would make a harmless script impossible to bundle. */
static void test_ordinary_code_is_no_secret(void)
{
	static const char *const samples[] = {
		"url = f'https://{user}:{password}@host/'",
		"curl https://me:$PASSWORD@host http://localhost:8080/a@b",
		"parser.add_argument('--token', required=True)",
		"--tokenizer bert-base-1 --pad-token 50256000 --token $HF_TOKEN",
		"/home/me/key1 short1 <|endoftext|> valueXof+1",
		"from huggingface_hub import hf_hub_download; key = jax.random.key(0)",
		"if line == '-----BEGIN PRIVATE KEY-----':",
	};
	g_autoptr(GRegex) secrets = secrets_new(variables, NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(samples); i++)
		g_assert_cmpuint(secrets_find(secrets, samples[i], strlen(samples[i])), ==, 0);
}

static void test_arguments_are_known_elsewhere(void)
{
	const char *const words[] = { "env",     "DB_PASS=hunter2000", "train", "--token", TWELVE,
				      "--model", "bert-base-1",        NULL };
	g_autoptr(GRegex) secrets = secrets_new(NULL, words);
	g_autofree char *masked = secrets_mask(secrets, "hunter2000, " TWELVE ", bert-base-1");
	g_auto(GStrv) public = secrets_hide_words(words);
	g_auto(GStrv) again = secrets_hide_words((const char *const *)public);
	g_autofree char *line = g_strjoinv("|", public);

	g_assert_cmpstr(masked, ==, "***, ***, bert-base-1");
	g_assert_cmpstr(line, ==, "env|DB_PASS=***|train|--token|***|--model|bert-base-1");
	g_assert_cmpstrv(again, public);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/secrets/masked", test_secrets_are_masked);
	g_test_add_func("/secrets/ordinary-code", test_ordinary_code_is_no_secret);
	g_test_add_func("/secrets/arguments", test_arguments_are_known_elsewhere);
	return g_test_run();
}

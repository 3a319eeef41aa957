#include "index/keyring.h"

#include "base/process/process.h"

enum {
	ANSWER_SECONDS = 60,
	/* A cloud's keyring gives tokens that expire well within a bisection. */
	KEEP_SECONDS = 60,
};

struct Keyring {
	const Context *context;
	GMutex mutex;
	GHashTable *answers; /* each completed location, by the one that was given */
	gint64 expiry;       /* of all of them, in monotonic time */
	gboolean is_broken;
};

Keyring *keyring_new(const Context *context)
{
	Keyring *keyring = g_new0(Keyring, 1);

	keyring->context = context;
	keyring->answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_mutex_init(&keyring->mutex);
	return keyring;
}

void keyring_free(Keyring *keyring)
{
	if (!keyring)
		return;
	g_mutex_clear(&keyring->mutex);
	g_hash_table_unref(keyring->answers);
	g_free(keyring);
}

/* NULL if it has none. */
static char *ask(Keyring *keyring, const char *service, const char *user)
{
	const ProcessSpec spec = {
		.argv = (const char *[]){ "keyring", "get", service, user, NULL },
		.timeout = ANSWER_SECONDS,
	};
	g_autoptr(GError) failure = NULL;

	if (keyring->is_broken)
		return NULL;

	g_autoptr(ProcessResult) result = process_run(keyring->context, &spec, &failure);
	keyring->is_broken = !result || result->timed_out;
	if (keyring->is_broken && context_check(keyring->context, NULL))
		context_report(
			keyring->context, PROGRESS_WARNING,
			"your pip or uv settings use a keyring, but it returned no password: %s",
			failure ? failure->message : "`keyring get` did not answer in time");
	if (!result || result->exit_status != 0 || !*g_strchomp(result->out))
		return NULL;
	return g_strdup(result->out);
}

/* A password may be stored under the whole URL, or under its host. */
static char *find_password(Keyring *keyring, const char *scheme, const char *user, const char *rest)
{
	g_autofree char *url = g_strconcat(scheme, rest, NULL);
	g_autofree char *host = g_strndup(rest, strcspn(rest, "/?#"));
	g_autofree char *origin = g_strconcat(scheme, host, NULL);
	const char *const services[] = { url, host, origin };
	char *password = NULL;

	for (size_t i = 0; !password && i < G_N_ELEMENTS(services); i++)
		password = ask(keyring, services[i], user);
	return password;
}

static char *complete(Keyring *keyring, const char *location)
{
	g_auto(GStrv) parts =
		g_regex_split_simple("^(https?://)([^/:@]+)@", location, G_REGEX_RAW, 0);

	if (g_strv_length(parts) != 4)
		return g_strdup(location);

	const char *scheme = parts[1];
	const char *user = parts[2];
	const char *rest = parts[3];
	g_autofree char *plain_user = g_uri_unescape_string(user, NULL);
	g_autofree char *password =
		find_password(keyring, scheme, plain_user ? plain_user : user, rest);

	if (!password)
		return g_strdup(location);

	g_autofree char *escaped = g_uri_escape_string(password, NULL, FALSE);
	return g_strconcat(scheme, user, ":", escaped, "@", rest, NULL);
}

char *keyring_complete(Keyring *keyring, const char *location)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&keyring->mutex);

	if (g_get_monotonic_time() >= keyring->expiry) {
		g_hash_table_remove_all(keyring->answers);
		keyring->expiry = g_get_monotonic_time() + KEEP_SECONDS * G_TIME_SPAN_SECOND;
	}
	if (!g_hash_table_contains(keyring->answers, location))
		g_hash_table_insert(keyring->answers, g_strdup(location),
				    complete(keyring, location));
	return g_strdup(g_hash_table_lookup(keyring->answers, location));
}

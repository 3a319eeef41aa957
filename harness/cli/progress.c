#include "cli/progress.h"

#include "base/secrets.h"
#include "report/text/style.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"
#define DEFAULT_COLUMNS 80
#define PATIENCE_VARIABLE "LASTGOOD_SILENCE"
#define DEFAULT_PATIENCE "2"
/* Each run ends in a line of its own, so only a long one needs another. */
#define PATIENCE_FOR_A_RUN 15

static gboolean is_capable_terminal(int fd)
{
	return isatty(fd) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

gboolean progress_wants_colour(int fd)
{
	const char *no_colour = g_getenv("NO_COLOR");

	return is_capable_terminal(fd) && (!no_colour || !*no_colour);
}

static gint64 read_patience(void)
{
	const char *text = g_getenv(PATIENCE_VARIABLE);
	double seconds = g_ascii_strtod(text && *text ? text : DEFAULT_PATIENCE, NULL);

	return seconds > 0 ? (gint64)(MIN(seconds, G_MAXINT) * G_USEC_PER_SEC) : 0;
}

void progress_init(Progress *progress)
{
	*progress = (Progress){
		.live = is_capable_terminal(STDERR_FILENO),
		.colour = progress_wants_colour(STDERR_FILENO),
		.warnings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.patience = read_patience(),
		.quiet_since = g_get_monotonic_time(),
	};
	g_mutex_init(&progress->lock);
	g_cond_init(&progress->changed);
}

void progress_end(Progress *progress)
{
	g_mutex_lock(&progress->lock);
	progress->ending = TRUE;
	g_cond_signal(&progress->changed);
	g_mutex_unlock(&progress->lock);
	if (progress->herald)
		g_thread_join(progress->herald);
	g_free(progress->pending);
	g_hash_table_unref(progress->warnings);
}

/* What each run warns of is said once. */
static gboolean is_new_warning(Progress *progress, const char *message)
{
	g_mutex_lock(&progress->lock);

	gboolean is_new = g_hash_table_add(progress->warnings, g_strdup(message));

	g_mutex_unlock(&progress->lock);
	return is_new;
}

/* Writes in place of the activity, in one piece so that threads do not mix their lines. */
static void replace_activity(Progress *progress, const char *text, gboolean is_activity)
{
	g_mutex_lock(&progress->lock);
	fprintf(stderr, "%s%s", progress->showing ? ERASE_LINE : "", text);
	progress->showing = is_activity;
	progress->quiet_since = g_get_monotonic_time();
	g_clear_pointer(&progress->pending, g_free);
	g_mutex_unlock(&progress->lock);
}

static void *break_silences(void *data)
{
	Progress *progress = data;
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&progress->lock);

	while (!progress->ending) {
		if (!progress->pending) {
			g_cond_wait(&progress->changed, &progress->lock);
		} else if (g_get_monotonic_time() < progress->due) {
			g_cond_wait_until(&progress->changed, &progress->lock, progress->due);
		} else {
			fprintf(stderr, "  ... %s\n", progress->pending);
			progress->quiet_since = g_get_monotonic_time();
			g_clear_pointer(&progress->pending, g_free);
		}
	}
	return NULL;
}

static void queue_activity(Progress *progress, ProgressLevel level, const char *message)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&progress->lock);

	g_free(progress->pending);
	progress->pending = g_strdelimit(secrets_hide(message), "\n", ' ');
	progress->due = level == PROGRESS_RUN
				? g_get_monotonic_time() + PATIENCE_FOR_A_RUN * progress->patience
				: progress->quiet_since + progress->patience;
	if (!progress->herald)
		progress->herald = g_thread_try_new("progress", break_silences, progress, NULL);
	g_cond_signal(&progress->changed);
}

/* A line that wraps cannot be erased. */
static char *fit_to_terminal(const char *message)
{
	struct winsize size;
	gboolean known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
	guint columns = known ? size.ws_col : DEFAULT_COLUMNS;
	char *line = g_strdelimit(g_utf8_make_valid(message, -1), "\n\t", ' ');

	if (g_utf8_strlen(line, -1) > columns)
		*g_utf8_offset_to_pointer(line, columns) = '\0';
	while (style_width(line) >= columns)
		*g_utf8_prev_char(line + strlen(line)) = '\0';
	return line;
}

static void show_activity(Progress *progress, const char *message)
{
	g_autofree char *redacted = secrets_hide(message);
	g_autofree char *fitted = fit_to_terminal(redacted);
	g_autoptr(GString) line = g_string_new(NULL);

	style_append(line, progress->colour, STYLE_DIM, "%s", fitted);
	replace_activity(progress, line->str, TRUE);
}

static void show_line(Progress *progress, Style style, const char *prefix, const char *message)
{
	g_autofree char *redacted = secrets_hide(message);
	g_autoptr(GString) line = g_string_new(NULL);

	style_append(line, progress->colour, style, "%s", prefix);
	style_append(line, FALSE, STYLE_PLAIN, "%s\n", redacted);
	replace_activity(progress, line->str, FALSE);
}

void progress_show(ProgressLevel level, const char *message, void *data)
{
	Progress *progress = data;

	if (level == PROGRESS_WARNING && !is_new_warning(progress, message))
		return;
	if (level == PROGRESS_WARNING)
		show_line(progress, STYLE_WARNING, "warning: ", message);
	else if (level == PROGRESS_EVENT)
		show_line(progress, STYLE_PLAIN, "", message);
	else if (progress->live)
		show_activity(progress, message);
	else if (progress->patience > 0)
		queue_activity(progress, level, message);
}

void progress_error(Progress *progress, const char *message)
{
	show_line(progress, STYLE_BAD, "lastgood: ", message);
}

void progress_clear(Progress *progress)
{
	replace_activity(progress, "", FALSE);
}

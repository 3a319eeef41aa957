#include "workflow/pin/plan.h"

#include "base/error.h"
#include "base/file.h"
#include "base/temp_folder.h"
#include "report/clip.h"
#include "report/phrase.h"
#include "report/text/pins.h"
#include "store/journal.h"
#include "workflow/history/history.h"

enum {
	LONGEST_SUBJECT = 60,
	LONGEST_FAILURE = 100,
};

static void pin_free(Pin *pin)
{
	package_unref(pin->package);
	g_free(pin->why);
	g_strfreev(pin->hashes);
	g_free(pin);
}

void pin_plan_free(PinPlan *plan)
{
	g_clear_pointer(&plan->bisection, bisection_free);
	g_ptr_array_unref(plan->pins);
	g_free(plan->python);
	g_free(plan);
}

static char *describe_victim(const Bisection *bisection, const Cause *cause)
{
	guint tests = cause->tests ? g_strv_length(cause->tests) : 0;
	g_autofree char *first =
		clip_line(tests > 0 ? cause->tests[0] : bisection->case_name, LONGEST_SUBJECT);

	return tests > 1 ? g_strdup_printf("%s and %u more", first, tests - 1)
			 : g_steal_pointer(&first);
}

static char *explain_blame(const Bisection *bisection, const Cause *cause, const Blame *blame)
{
	const Package *to = blame->change->to;
	const char *name = change_subject(blame->change)->name;
	g_autofree char *victim = describe_victim(bisection, cause);
	g_autofree char *message = clip_folders(cause_summary(cause));
	g_autofree char *failure = clip_line(message, LONGEST_FAILURE);
	g_autofree char *release = phrase_release(to, NULL);

	if (!to)
		return g_strdup_printf("%s %s %s (%s)", name,
				       bisection->seeks_fix ? "breaks" : "is needed by", victim,
				       failure);
	return g_strdup_printf("%s %s %s %s (%s)", name, release,
			       bisection->seeks_fix ? "fixes" : "breaks", victim, failure);
}

/* Where several releases of a package are causes, the one next to the pin is why it stops there. */
static char *explain(const Bisection *bisection, const Package *package)
{
	const char *leader = "another package";
	char *why = NULL;

	for (guint i = 0; i < bisection->causes->len; i++) {
		const Cause *cause = bisection->causes->pdata[i];

		if (bisection->causes->len == 1 || cause_blames(cause, package))
			leader = change_subject(((Blame *)cause->blames->pdata[0])->change)->name;
		for (guint j = 0; j < cause->blames->len; j++) {
			const Blame *blame = cause->blames->pdata[j];

			if (blame->coupled ||
			    package_compare_names(change_subject(blame->change), package) != 0 ||
			    (why && !package_same_pin(blame->change->from, package)))
				continue;
			g_free(why);
			why = explain_blame(bisection, cause, blame);
		}
	}
	return why ? why : g_strdup_printf("%s goes with the pin of %s", package->name, leader);
}

static gboolean check_verified(const Bisection *bisection, GError **error)
{
	const char *fault = NULL;

	if (!verdict_is_answer(bisection->verdict))
		fault = "found no cause, so it has no pin";
	else if (bisection->pins->len == 0)
		fault = "found a cause, but no pin could be resolved";
	else if (!bisection->pins_verified)
		fault = "has a pin that no run confirmed, so it is not written";
	return !fault || error_refuse(error,
				      "bisection:%" G_GINT64_FORMAT " %s; `lastgood show "
				      "bisection:%" G_GINT64_FORMAT "` tells more",
				      bisection->id, fault, bisection->id);
}

static void add_pins(PinPlan *plan, const Manifest *bad)
{
	const GPtrArray *changes = plan->bisection->pins;
	const char *python = bad ? manifest_python(bad) : NULL;

	for (guint i = 0; i < changes->len; i++) {
		const Change *change = changes->pdata[i];

		/* A reinstall repairs one environment, and cannot be written into a file. */
		if (!change->to && pins_reinstall(changes, change))
			continue;

		Pin *pin = g_new0(Pin, 1);
		pin->package = package_ref(change_subject(change));
		pin->removes = !change->to;
		pin->why = explain(plan->bisection, pin->package);
		g_ptr_array_add(plan->pins, pin);
		if (change->to && package_is_interpreter(change->to))
			python = change->to->version;
	}
	plan->python = g_strdup(python);
}

PinPlan *pin_plan_load(Workspace *workspace, const char *id, GError **error)
{
	Store *store = history_store(workspace, error);
	g_autoptr(Entry) entry = store ? history_find(store, id ? id : "bisection", error) : NULL;
	g_autoptr(PinPlan) plan = g_new0(PinPlan, 1);
	g_autoptr(Manifest) bad = NULL;
	g_autoptr(Manifest) good = NULL;

	plan->pins = g_ptr_array_new_with_free_func((GDestroyNotify)pin_free);
	if (!entry)
		return NULL;
	if (entry->kind != ENTRY_BISECTION) {
		error_refuse(error, "only a bisection has a pin; `lastgood list` shows them");
		return NULL;
	}
	plan->bisection = history_load_bisection(store, entry, error);
	if (!plan->bisection || !check_verified(plan->bisection, error) ||
	    !journal_get_ends(&(Journal){ store, entry->number }, &bad, &good, error))
		return NULL;
	add_pins(plan, bad);
	return g_steal_pointer(&plan);
}

static char *compile_with_hashes(Tools *tools, const char *pin, const char *python, GError **error)
{
	g_autoptr(TempFolder) scratch = temp_folder_new(error);
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	if (!scratch || !tools_start(tools, error))
		return NULL;

	g_autofree char *output = g_build_filename(scratch, "hashed.txt", NULL);
	g_strv_builder_add_many(builder, "pip", "compile", "-", "--no-deps", "--generate-hashes",
				"--no-header", "--output-file", output, NULL);
	if (python && !interpreters_pass(tools_interpreters(tools), python, builder, error))
		return NULL;

	g_auto(GStrv) arguments = g_strv_builder_end(builder);
	return uv_run(tools_uv(tools), (const char *const *)arguments, pin, error)
		       ? file_read_text(output, error)
		       : NULL;
}

gboolean pin_find_hashes(Workspace *workspace, Pin *pin, const char *python, GError **error)
{
	g_autofree char *wanted = package_pin(pin->package);
	g_autofree char *text = compile_with_hashes(workspace->tools, wanted, python, error);
	g_autoptr(GStrvBuilder) hashes = g_strv_builder_new();

	if (!text) {
		g_prefix_error(error, "cannot get the hashes of %s: ", wanted);
		return FALSE;
	}

	g_auto(GStrv) words = g_strsplit_set(text, " \n", -1);
	for (char **word = words; *word; word++) {
		if (g_str_has_prefix(*word, "--hash="))
			g_strv_builder_add(hashes, *word + strlen("--hash="));
	}
	pin->hashes = g_strv_builder_end(hashes);
	return pin->hashes[0] || error_refuse(error,
					      "the file requires hashes, but the index has none "
					      "for %s; edit the file by hand",
					      wanted);
}

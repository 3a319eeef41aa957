#include "report/html/bisections.h"

#include "report/phrase.h"

static void append_culprit(GString *out, const Blame *blame)
{
	const Package *to = blame->change->to;
	g_autofree char *release = phrase_release(to, NULL);

	if (!to)
		g_string_append_printf(out, "removing %s", blame->change->from->name);
	else if (blame->untested->len > 0) /* any of them may be the one */
		g_string_append_printf(out, "%s %s to %s", to->name,
				       (char *)blame->untested->pdata[0], release);
	else
		g_string_append_printf(out, "%s%s%s", to->name,
				       to->kind == KIND_VARIABLE ? "=" : " ", release);
}

static char *describe_answer(const Bisection *bisection)
{
	GString *out = g_string_new(NULL);
	gboolean fixed = bisection->verdict == VERDICT_FIXED;

	for (guint i = 0; i < bisection->causes->len; i++) {
		const GPtrArray *blames = ((const Cause *)bisection->causes->pdata[i])->blames;
		const char *joint = i > 0 ? " and " : "";

		for (guint j = 0; j < blames->len; j++) {
			if (((const Blame *)blames->pdata[j])->coupled)
				continue;
			g_string_append(out, joint);
			append_culprit(out, blames->pdata[j]);
			joint = " with ";
		}
	}
	g_string_append_printf(out, " %s%s %s", bisection->causes->len > 1 && !fixed ? "each " : "",
			       fixed ? "fixed" : "broke", bisection->case_name);
	return g_string_free(out, FALSE);
}

char *bisection_headline(const Bisection *bisection)
{
	const char *name = bisection->case_name;

	switch (bisection->verdict) {
	case VERDICT_FOUND:
	case VERDICT_FIXED:
		return describe_answer(bisection);
	case VERDICT_NOT_REPRODUCED:
		return g_strdup_printf("%s did not fail in either environment", name);
	case VERDICT_GOOD_FAILS:
		return g_strdup_printf("%s also fails in the environment that should pass", name);
	case VERDICT_FLAKY:
		return g_strdup_printf("%s is flaky, and no version is to blame", name);
	default:
		return g_strdup_printf("No cause could be established for %s", name);
	}
}

const Bisection *bisection_find(const GPtrArray *shown, gint64 id)
{
	for (guint i = 0; i < shown->len; i++) {
		const Bisection *each = ((const PageBisection *)shown->pdata[i])->result;

		if (each->id == id)
			return each;
	}
	return NULL;
}

char *bisection_pin_caption(const Bisection *bisection)
{
	if (!bisection->pins_verified)
		return g_strdup_printf("Pin, not verified in %s", bisection->bad_label);
	return g_strdup_printf("Pin, verified in %s%s", bisection->bad_label,
			       bisection->narrowed ? " with only the case's requirements installed"
						   : "");
}

const char *bisection_tone(const Bisection *bisection)
{
	if (bisection->verdict == VERDICT_FOUND)
		return "bad";
	return bisection->verdict == VERDICT_FIXED ? "good" : "unsure";
}

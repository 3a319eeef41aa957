#include "search/packages/release_line.h"

#include "search/ask.h"
#include "search/packages/mix.h"

/* Whether the move took the lead outside the ends' range, so that a run would tell nothing. */
static gboolean strays(const ReleaseLine *line, const Candidate *mix)
{
	const Package *one = mix_pin(line->moves.before, line->lead);
	const Package *other = mix_pin(line->moves.after, line->lead);
	const Package *chosen = mix_pin(mix, line->lead);

	/* The line's own builds are between its ends, though their labels may sort otherwise. */
	if (!one || !other || !chosen || line->lead == line->id)
		return FALSE;

	int first = kind_compare_versions(chosen->kind, chosen->version, one->version);
	int second = kind_compare_versions(chosen->kind, chosen->version, other->version);
	return (first < 0 && second < 0) || (first > 0 && second > 0);
}

/* The pins after the first are guesses at what suits it, and give way to what it requires. */
static const Query *move_to(Search *search, const ReleaseLine *line, GPtrArray *pins)
{
	const Query *answer =
		ask_move_by(search, line->way, line->moves.before, line->moves.after, pins);

	if (!answer || answer->candidate || pins->len == 1)
		return answer;

	g_autoptr(GPtrArray) first = g_ptr_array_new_with_free_func((GDestroyNotify)package_unref);
	g_ptr_array_add(first, package_ref(pins->pdata[0]));
	return ask_move_by(search, line->way, line->moves.before, line->moves.after, first);
}

/* Moving a companion may also move the lead. The label then names the lead first. */
static char *label_point(const ReleaseLine *line, guint index)
{
	g_autofree char *asked = pin_label(release_line_pin(line, index));
	const Candidate *mix = line_point(&line->line, index)->candidate;
	const Package *lead = line->guarded ? mix_pin(mix, line->lead) : NULL;

	/* Every package moves there, so the one that names the day is no more suspect. */
	if (line->way == MOVE_IN_TIME)
		return g_strconcat("as of ", asked, NULL);
	if (!lead || line->lead == line->id || lead == mix_pin(line->moves.before, line->lead))
		return g_steal_pointer(&asked);

	g_autofree char *moved = pin_label(lead);
	return g_strdup_printf("%s with %s", moved, asked);
}

static Step make_point(Search *search, Line *base, guint index)
{
	const ReleaseLine *line = (ReleaseLine *)base;
	const Query *answer = move_to(search, line, line->pins->pdata[index]);
	Point *point = line_point(base, index);

	if (!answer)
		return STEP_WAITING;
	if (answer->candidate && line->guarded && strays(line, answer->candidate)) {
		const Package *lead = mix_pin(answer->candidate, line->lead);

		point->refusal = g_strdup_printf("it needs %s %s", lead->name, lead->version);
		return STEP_DONE;
	}
	point->candidate = answer->candidate;
	point->refusal = g_strdup(answer->refusal);
	/* Until it has run, a mix takes its name from the last line that wanted it. */
	if (point->candidate && !point->candidate->number) {
		g_free(point->candidate->label);
		point->candidate->label = label_point(line, index);
	}
	return STEP_DONE;
}

static void clear(Line *base)
{
	GPtrArray *pins = ((ReleaseLine *)base)->pins;

	for (guint i = 0; i < pins->len; i++)
		g_clear_pointer(&pins->pdata[i], g_ptr_array_unref);
	g_ptr_array_unref(pins);
}

ReleaseLine *release_line_recall(Search *search, const char *key, Purpose purpose)
{
	ReleaseLine *line = (ReleaseLine *)line_recall(search, key, purpose, sizeof(ReleaseLine));

	if (!line->pins) {
		line->pins = g_ptr_array_new();
		line->line.make = make_point;
		line->line.clear = clear;
	}
	return line;
}

void release_line_add(ReleaseLine *line, Candidate *end, GPtrArray *pins, double prior)
{
	line_add(&line->line, end, prior);
	g_ptr_array_add(line->pins, pins);
}

const Package *release_line_pin(const ReleaseLine *line, guint index)
{
	const GPtrArray *pins = line->pins->pdata[index];

	return pins ? pins->pdata[0] : mix_pin(line_point(&line->line, index)->candidate, line->id);
}

#include "search/ask.h"

void inquiry_free(Inquiry *inquiry)
{
	g_clear_pointer(&inquiry->request.move.pins, g_ptr_array_unref);
	g_clear_pointer(&inquiry->releases, g_ptr_array_unref);
	manifest_unref(inquiry->manifest);
	g_free(inquiry->label);
	g_free(inquiry->refusal);
	g_free(inquiry);
}

static Inquiry *inquiry_new(Search *search, RequestKind kind)
{
	Inquiry *inquiry = g_new0(Inquiry, 1);

	inquiry->request.kind = kind;
	g_ptr_array_add(search->inquiries, inquiry);
	g_ptr_array_add(search->open, inquiry);
	return inquiry;
}

static Inquiry *remember(Search *search, RequestKind kind, const char *key)
{
	Inquiry *inquiry = g_hash_table_lookup(search->remembered, key);

	if (!inquiry) {
		inquiry = inquiry_new(search, kind);
		inquiry->key = g_strdup(key);
		g_hash_table_insert(search->remembered, (char *)inquiry->key, inquiry);
	}
	return inquiry;
}

static gboolean is_open(const Search *search, const Mix *mix, Script script)
{
	for (guint i = 0; i < search->open->len; i++) {
		const Inquiry *inquiry = search->open->pdata[i];

		if (inquiry->request.kind == REQUEST_RUN && inquiry->mix == mix &&
		    inquiry->request.script == script)
			return TRUE;
	}
	return FALSE;
}

/* Says how a mix differs from the end that it is nearer to. */
static char *label_for(const Search *search, const Mix *mix)
{
	gboolean near_good =
		search->good && mix_distance(search->good, mix) <= mix_distance(search->bad, mix);
	const Mix *end = near_good ? search->good : search->bad;
	g_autoptr(GArray) slots = mix_differences(end, mix);

	if (slots->len != 1)
		return g_strdup_printf("%s with %u changes", end->label, slots->len);

	guint slot = g_array_index(slots, guint, 0);
	const Package *pin = mix_pin(mix, slot);
	if (!pin)
		return g_strdup_printf("%s without %s", end->label, mix_pin(end, slot)->name);

	g_autofree char *label = pin_label(pin);
	return g_strdup_printf("%s with %s", end->label, label);
}

gboolean ask_run(Search *search, Mix *mix, Script script, Purpose purpose)
{
	if (is_open(search, mix, script))
		return FALSE;
	if (search->stopped || search->runs + search->open->len >= search->options.max_runs) {
		search->out_of_runs = TRUE;
		return FALSE;
	}
	if (!mix->number) {
		g_ptr_array_add(search->numbered, mix);
		mix->number = search->numbered->len;
	}
	if (!mix->label)
		mix->label = label_for(search, mix);

	Inquiry *inquiry = inquiry_new(search, REQUEST_RUN);
	inquiry->mix = mix;
	inquiry->request.manifest = pool_manifest(search->pool, mix);
	inquiry->request.script = script;
	inquiry->request.repeat = mix->outcomes[script]->len;
	inquiry->request.environment = mix->number;
	inquiry->request.label = inquiry->label = g_strdup(mix->label);
	inquiry->request.purpose = purpose;
	return FALSE;
}

gboolean ask_user(Search *search, const char *format, ...)
{
	va_list arguments;

	g_free(search->impasse);
	va_start(arguments, format);
	search->impasse = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return FALSE;
}

static gboolean is_described(const Mix *mix)
{
	for (guint slot = 0; slot < mix->size; slot++) {
		const Package *pin = mix->pins[slot];

		if (pin && pin->kind == KIND_PYPI && !pin->dependencies)
			return FALSE;
		if (pin && pin->kind == KIND_CONDA && !pin->modules)
			return FALSE;
	}
	return TRUE;
}

gboolean ask_description(Search *search, Mix *mix)
{
	if (is_described(mix))
		return TRUE;

	g_autofree char *key = g_strdup_printf("describe %u", mix->id);
	Inquiry *inquiry = remember(search, REQUEST_DESCRIBE, key);
	inquiry->request.manifest = pool_manifest(search->pool, mix);
	return inquiry->answered;
}

const GPtrArray *ask_releases(Search *search, const Package *package)
{
	g_autofree char *key = g_strdup_printf("releases %d %s", package->kind, package->name);
	Inquiry *inquiry = remember(search, REQUEST_RELEASES, key);

	inquiry->request.package = package;
	return inquiry->releases;
}

const Inquiry *ask_waypoint(Search *search, guint index)
{
	g_autofree char *key = g_strdup_printf("waypoint %u", index);
	Inquiry *inquiry = remember(search, REQUEST_WAYPOINT, key);

	inquiry->request.waypoint = index;
	return inquiry->answered ? inquiry : NULL;
}

const Inquiry *ask_move(Search *search, Mix *from, Mix *towards, GPtrArray *pins)
{
	g_autoptr(GString) key = g_string_new(NULL);

	g_string_printf(key, "move %u %u", from->id, towards->id);
	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];
		g_autofree char *label = pin_label(pin);

		g_string_append_printf(key, " %d %s", pin->kind, label);
	}

	Inquiry *inquiry = remember(search, REQUEST_MOVE, key->str);
	if (!inquiry->request.move.pins)
		inquiry->request.move = (Move){
			.from = pool_manifest(search->pool, from),
			.towards = pool_manifest(search->pool, towards),
			.pins = g_ptr_array_ref(pins),
		};
	return inquiry->answered ? inquiry : NULL;
}

#include "formats/outputs/readers.h"

#include "base/deferred/archive.h"
#include "base/error.h"

#include <math.h>

#define MAGIC "\x93NUMPY"
#define MAGIC_SIZE 6
#define MOST_DIMENSIONS 64
#define MOST_BYTES ((gsize)READOUT_LIMIT_MIB << 20)
#define HEADER                                                                        \
	"'descr': *'([<>|=])([a-zA-Z])(\\d{0,6})[^']*', *'fortran_order': *(\\w+), *" \
	"'shape': *\\(([\\d, L]*)\\)"
#define TYPES "^(b1|[iu][1248]|[mM]8|f[248]|c8|c16|[US][1-9]\\d*)$"

typedef struct {
	gboolean big_endian;
	char type;  /* NumPy's letter */
	gsize size; /* of an element, in bytes */
	gboolean column_major;
	guint dimensions[MOST_DIMENSIONS + 1];
	guint rank;
	gsize count; /* of elements; more than MOST_BYTES stands for any larger number */
} Layout;

static void read_shape(Layout *layout, const char *shape)
{
	layout->count = 1;
	while (layout->rank < MOST_DIMENSIONS && *(shape += strspn(shape, ", L"))) {
		char *end;
		guint64 size = g_ascii_strtoull(shape, &end, 10);

		size = MIN(size, MOST_BYTES + 1);
		layout->dimensions[layout->rank++] = (guint)size;
		layout->count = MIN(layout->count * size, MOST_BYTES + 1);
		shape = end;
	}
}

static gboolean read_header(Layout *layout, const char *header, GError **error)
{
	g_auto(GStrv) parts = g_regex_split_simple(HEADER, header, G_REGEX_RAW, 0);
	g_autofree char *type =
		g_strv_length(parts) > 5 ? g_strconcat(parts[2], parts[3], NULL) : g_strdup("");

	if (!g_regex_match_simple(TYPES, type, 0, 0))
		return error_refuse(error,
				    "it holds objects, records or another type that cannot be "
				    "compared; save plain arrays, as with .astype('float32')");
	layout->big_endian = *parts[1] == '>';
	layout->type = *type;
	layout->size = g_ascii_strtoull(parts[3], NULL, 10) * (*type == 'U' ? 4 : 1);
	layout->column_major = strcmp(parts[4], "True") == 0;
	read_shape(layout, parts[5]);
	return TRUE;
}

static guint64 read_bits(const guint8 *bytes, gsize size, gboolean big_endian)
{
	guint64 bits = 0;

	for (gsize i = 0; i < size; i++)
		bits = bits << 8 | bytes[big_endian ? i : size - 1 - i];
	return bits;
}

static double half_to_double(guint64 bits)
{
	int exponent = (int)(bits >> 10 & 31);
	double fraction = (double)(bits & 1023);
	double size = exponent ? ldexp(fraction + 1024, exponent - 25) : ldexp(fraction, -24);

	if (exponent == 31)
		size = fraction > 0 ? NAN : INFINITY;
	return bits >> 15 ? -size : size;
}

static double read_number(const Layout *layout, const guint8 *bytes, gsize size)
{
	union {
		guint64 bits;
		double number;
	} wide = { read_bits(bytes, size, layout->big_endian) };
	union {
		guint32 bits;
		float number;
	} narrow = { (guint32)wide.bits };

	if (strchr("bu", layout->type))
		return (double)wide.bits;
	if (strchr("imM", layout->type)) {
		guint64 sign = (guint64)1 << (8 * CLAMP(size, 1, 8) - 1);

		return (double)(gint64)((wide.bits ^ sign) - sign);
	}
	if (size == 2)
		return half_to_double(wide.bits);
	return size == 4 ? narrow.number : wide.number;
}

static char *read_string(const Layout *layout, const guint8 *bytes)
{
	gsize width = layout->type == 'U' ? 4 : 1;
	GString *text = g_string_new(NULL);

	for (gsize i = 0; i < layout->size; i += width) {
		gunichar c = (gunichar)read_bits(bytes + i, width, layout->big_endian);

		if (c)
			g_string_append_unichar(text, g_unichar_validate(c) ? c : 0xfffd);
	}
	return g_string_free(text, FALSE);
}

/* Where the element lies that would be at `index` if the last dimension ran fastest. */
static gsize find_element(const Layout *layout, gsize index)
{
	gsize position = 0;

	for (guint i = layout->rank; layout->column_major && i-- > 0;) {
		position = position * layout->dimensions[i] + index % layout->dimensions[i];
		index /= layout->dimensions[i];
	}
	return layout->column_major ? position : index;
}

static void add_elements(Readout *readout, const char *name, Layout *layout, const guint8 *data)
{
	/* The two parts of a complex number are one more dimension. */
	guint parts = layout->type == 'c' ? 2 : 1;
	gsize size = layout->size / parts;

	layout->dimensions[layout->rank] = parts;

	Row *row = readout_add_array(readout, g_strdup(name), layout->dimensions,
				     layout->rank + parts - 1);

	for (gsize i = 0; i < layout->count; i++) {
		const guint8 *element = data + find_element(layout, i) * layout->size;

		if (strchr("US", layout->type)) {
			g_ptr_array_add(row->cells, read_string(layout, element));
			continue;
		}
		for (guint part = 0; part < parts; part++) {
			double number = read_number(layout, element + part * size, size);

			g_array_append_val(row->numbers, number);
		}
	}
}

static gboolean add_array(Readout *readout, const char *name, const guint8 *bytes, gsize size,
			  GError **error)
{
	Layout layout = { 0 };

	if (size < MAGIC_SIZE + 6 || memcmp(bytes, MAGIC, MAGIC_SIZE) != 0)
		return error_refuse(error, "it is not what numpy.save() writes");

	/* After the two bytes of the format's version comes the length of the header. */
	gsize length_size = bytes[MAGIC_SIZE] == 1 ? 2 : 4;
	gsize start = MAGIC_SIZE + 2 + length_size;
	gsize length = read_bits(bytes + MAGIC_SIZE + 2, length_size, FALSE);

	if (length > size - start)
		return error_refuse(error, "it ends in the middle of its header");

	g_autofree char *header = g_strndup((const char *)bytes + start, length);

	if (!read_header(&layout, header, error))
		return FALSE;
	if (layout.count * layout.size > size - start - length)
		return error_refuse(error, "it ends in the middle of its array");
	add_elements(readout, name, &layout, bytes + start + length);
	return TRUE;
}

gboolean npy_read(Readout *readout, GBytes *content, GError **error)
{
	return add_array(readout, "array", g_bytes_get_data(content, NULL),
			 g_bytes_get_size(content), error);
}

static gboolean refuse_archive(struct archive *archive, GError **error)
{
	const char *problem = archive_error_string(archive);

	return error_refuse(error, "it is not what numpy.savez() writes (%s)",
			    problem ? problem : "it is damaged");
}

static gboolean add_members(Readout *readout, struct archive *archive, GError **error)
{
	g_autofree guint8 *bytes = g_malloc(MOST_BYTES + 1);
	struct archive_entry *entry;
	gsize room = MOST_BYTES;
	int status;

	while ((status = archive_read_next_header(archive, &entry)) == ARCHIVE_OK ||
	       status == ARCHIVE_WARN) {
		const char *path = archive_entry_pathname(entry);
		g_autofree char *name = g_utf8_make_valid(path ? path : "array", -1);
		la_ssize_t size = archive_read_data(archive, bytes, room + 1);

		if (size < 0)
			return refuse_archive(archive, error);
		if ((gsize)size > room)
			return error_refuse(error, "unpacked, it is over the limit of %d MiB",
					    READOUT_LIMIT_MIB);
		room -= (gsize)size;
		if (g_str_has_suffix(name, ".npy"))
			*strrchr(name, '.') = '\0';
		if (!add_array(readout, name, bytes, (gsize)size, error)) {
			g_prefix_error(error, "%s: ", name);
			return FALSE;
		}
	}
	return status == ARCHIVE_EOF || refuse_archive(archive, error);
}

gboolean npz_read(Readout *readout, GBytes *content, GError **error)
{
	if (!deferred_load(LIBRARY_ARCHIVE, error))
		return FALSE;

	struct archive *archive = archive_read_new();
	gsize size;
	const void *bytes = g_bytes_get_data(content, &size);

	archive_read_support_format_zip(archive);

	gboolean read = archive_read_open_memory(archive, size ? bytes : "", size) == ARCHIVE_OK
				? add_members(readout, archive, error)
				: refuse_archive(archive, error);

	archive_read_free(archive);
	return read;
}

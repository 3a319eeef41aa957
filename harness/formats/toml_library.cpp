/* The only C++: no parser in C is packaged for both Debian 12 and Ubuntu 22.04. */
#include "formats/toml.h"

#include "base/error.h"

#include <cmath>
#include <map>
#include <sstream>
#include <toml.hpp>

static toml::value parse(const char *text)
{
	std::istringstream stream(std::string(text) + "\n");

	return toml::parse(stream);
}

static json_t *to_json(const toml::value &value)
{
	if (value.is_table()) {
		json_t *object = json_object();
		std::map<std::string, const toml::value *> sorted;

		for (const auto &pair : value.as_table())
			sorted[pair.first] = &pair.second;
		for (const auto &pair : sorted)
			json_object_set_new(object, pair.first.c_str(), to_json(*pair.second));
		return object;
	}
	if (value.is_array()) {
		json_t *array = json_array();

		for (const toml::value &item : value.as_array())
			json_array_append_new(array, to_json(item));
		return array;
	}
	if (value.is_string())
		return json_string(toml::get<std::string>(value).c_str());
	if (value.is_integer())
		return json_integer(value.as_integer());
	if (value.is_floating() && std::isfinite(value.as_floating()))
		return json_real(value.as_floating());
	return value.is_boolean() ? json_boolean(value.as_boolean()) : json_null();
}

/* A message starts "[error] toml::FUNCTION: REASON", and goes on to quote the file. */
static void refuse(const std::exception &cause, GError **error)
{
	std::string message = cause.what();

	message = message.substr(0, message.find('\n'));
	size_t start = message.find(": ");
	g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT, "not valid TOML: %s",
		    message.c_str() + (start == std::string::npos ? 0 : start + 2));
}

json_t *toml_parse_checked(const char *text, guint *line, GError **error)
{
	try {
		return to_json(parse(text));
	} catch (const toml::exception &cause) {
		refuse(cause, error);
		/* Not every release has the place as a number, but each quotes the line. */
		const char *quoted = strstr(cause.what(), "|\n ");
		*line = quoted ? (guint)g_ascii_strtoull(quoted + 2, NULL, 10) : 0;
	} catch (const std::exception &cause) {
		refuse(cause, error);
	}
	return NULL;
}

static guint first_line(const toml::value &value)
{
#if TOML11_VERSION_MAJOR >= 4
	return value.location().first_line_number();
#else
	return value.location().line();
#endif
}

/* `json` is what to_json() made of `value`. */
static guint find_line(const toml::value &value, const json_t *json, const json_t *wanted)
{
	guint line = 0;

	if (json == wanted)
		return json_is_object(json) ? first_line(value) : 0;
	if (value.is_table()) {
		for (const auto &pair : value.as_table())
			line = line ? line
				    : find_line(pair.second,
						json_object_get(json, pair.first.c_str()), wanted);
	}
	for (size_t i = 0; !line && value.is_array() && i < value.as_array().size(); i++)
		line = find_line(value.as_array()[i], json_array_get(json, i), wanted);
	return line;
}

guint toml_line_of(const char *text, const json_t *root, const json_t *wanted)
{
	try {
		return find_line(parse(text), root, wanted);
	} catch (const std::exception &) {
		return 0;
	}
}

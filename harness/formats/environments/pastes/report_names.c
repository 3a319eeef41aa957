#include "formats/environments/pastes/report_names.h"

#include "model/version.h"

static const struct {
	const char *word, *distribution;
} renamed[] = {
	{ "apiclient", "google-api-python-client" },
	{ "bs4", "beautifulsoup4" },
	{ "dateutil", "python-dateutil" },
	{ "feather", "feather-format" },
	{ "lxml-etree", "lxml" },
	{ "pytables", "tables" },
	{ "pytorch", "torch" },
	{ "snappy", "python-snappy" },
};

/* clang-format off */
static const char *const unchanged[] = {
	"accelerate", "adbc-driver-postgresql", "adbc-driver-sqlite", "bitsandbytes", "blosc",
	"boto", "bottleneck", "brotli", "cython", "dataframe-api-compat", "datasets", "deepspeed",
	"diffusers", "fastparquet", "flax", "fsspec", "gcsfs", "html5lib", "httplib2",
	"huggingface-hub", "hypothesis", "ipython", "jax", "jaxlib", "jinja2", "lxml",
	"markupsafe", "matplotlib", "nose", "numba", "numexpr", "numpy", "odfpy", "openpyxl",
	"pandas", "pandas-datareader", "pandas-gbq", "patsy", "peft", "pip", "psycopg2",
	"pyarrow", "pyiceberg", "pymysql", "pyqt5", "pyreadstat", "pytest", "python-calamine",
	"pytz", "pyxlsb", "qtpy", "rpy2", "s3fs", "safetensors", "scipy", "setuptools", "sphinx",
	"sqlalchemy", "statsmodels", "tables", "tabulate", "tensorflow", "tokenizers", "torch",
	"transformers", "trl", "tzdata", "xarray", "xlrd", "xlsxwriter", "xlwt", "zstandard",
	NULL,
};
/* clang-format on */

char *report_name_to_distribution(const char *word)
{
	g_autofree char *normal = name_normalise(word);

	if (g_strv_contains(unchanged, normal))
		return g_steal_pointer(&normal);
	for (size_t i = 0; i < G_N_ELEMENTS(renamed); i++) {
		if (g_str_equal(normal, renamed[i].word))
			return g_strdup(renamed[i].distribution);
	}
	return NULL;
}

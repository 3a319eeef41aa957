#include "model/conda_names.h"

#include "model/version.h"

static const struct {
	const char *conda, *index;
} renamed[] = {
	{ "brotli-python", "brotli" },
	{ "cupy-core", "cupy" },
	{ "dask-core", "dask" },
	{ "docker-py", "docker" },
	{ "faiss", "faiss-cpu" },
	{ "matplotlib-base", "matplotlib" },
	{ "msgpack-python", "msgpack" },
	{ "numpy-base", "numpy" },
	{ "py-opencv", "opencv-python" },
	{ "py-xgboost", "xgboost" },
	{ "pyarrow-core", "pyarrow" },
	{ "pyg", "torch-geometric" },
	{ "pyqt", "pyqt5" },
	{ "pytables", "tables" },
	{ "python-blosc", "blosc" },
	{ "python-build", "build" },
	{ "python-duckdb", "duckdb" },
	{ "python-fastjsonschema", "fastjsonschema" },
	{ "python-flatbuffers", "flatbuffers" },
	{ "python-graphviz", "graphviz" },
	{ "python-igraph", "igraph" },
	{ "python-kaleido", "kaleido" },
	{ "python-lmdb", "lmdb" },
	{ "python-tzdata", "tzdata" },
	{ "python-wget", "wget" },
	{ "python-xxhash", "xxhash" },
	{ "pytorch", "torch" },
	{ "pytorch-cluster", "torch-cluster" },
	{ "pytorch-geometric", "torch-geometric" },
	{ "pytorch-scatter", "torch-scatter" },
	{ "pytorch-sparse", "torch-sparse" },
	{ "ray-core", "ray" },
	{ "redis-py", "redis" },
	{ "seaborn-base", "seaborn" },
	{ "tensorflow-base", "tensorflow" },
	{ "torchtriton", "triton" },
};

/* Libraries, programs and data that are not Python's, though the index has such a name. */
static const char *const namesakes[] = {
	"blosc",    "brotli", "ffmpeg", "flatbuffers", "graphviz", "igraph", "libclang", "lmdb",
	"readline", "snappy", "tk",     "tzdata",      "wget",     "xxhash", "zstd",     NULL,
};

char *conda_name_to_distribution(const char *name)
{
	g_autofree char *normal = name_normalise(name);

	for (size_t i = 0; i < G_N_ELEMENTS(renamed); i++) {
		if (g_str_equal(normal, renamed[i].conda))
			return g_strdup(renamed[i].index);
	}
	return g_strv_contains(namesakes, normal) ? NULL : g_steal_pointer(&normal);
}

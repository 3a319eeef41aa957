/* The formats that --compare reads. Each adds rows, or fails with INPUT. */
#pragma once

#include "model/readout.h"

gboolean csv_read(Readout *readout, const char *text, GError **error);
/* One document or several, with NaN and Infinity as Python writes them. */
gboolean json_values_read(Readout *readout, const char *text, GError **error);
gboolean npy_read(Readout *readout, GBytes *content, GError **error);
gboolean npz_read(Readout *readout, GBytes *content, GError **error);
